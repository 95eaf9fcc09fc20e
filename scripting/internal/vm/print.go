package vm

import (
	"errors"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A script pays for printing a table as it would for "table: #1". Showing the contents is free and leaves
// no trace, so that logs replay alike. These bound the free work.
const (
	printSteps = 100

	shownDepth       = 6
	shownBytes       = 2 << 10 // of one table
	shownStringBytes = 200
	shownSteps       = 10_000 // for one table
	handlerBytes     = 256 << 10

	// A runtime may run up a debt of free steps, and each print pays some of it off.
	maxPrintDebt = 1_000_000
	printCredit  = 10 * printSteps
)

// Viewable is a [Virtual] that print can show.
type Viewable interface {
	// View yields the entries, without charging or changing anything. A value is a [lua.LValue] or a Viewable.
	View(yield func(key lua.LValue, value any) bool)
}

func basePrint(t *Thread) int {
	parts := make([]string, t.GetTop())
	length := 0
	for i := range parts {
		parts[i] = t.Text(t.Get(i + 1))
		length += len(parts[i]) + 1
		t.checkStringLength(float64(length))
	}
	t.chargeString(length)
	t.chargeSteps(printSteps + len(parts) + length/scannedPerStep)
	if t.runtime.printDebt.Load() > 0 {
		t.runtime.printDebt.Add(-printCredit)
	}
	_, isMuted := t.host.(mutedHost)
	for i := range parts {
		table, isTable := t.Get(i + 1).(*lua.LTable)
		if isTable && !isMuted && textHandler(table) == lua.LNil {
			parts[i] = t.runtime.show(table, parts[i])
		}
	}
	file, line := t.Where()
	t.host.Print(file, line, strings.Join(parts, "\t"))
	return 0
}

func textHandler(value lua.LValue) lua.LValue {
	if metatable := metatableOf(value); metatable != nil {
		return metatable.RawGetString("__tostring")
	}
	return lua.LNil
}

// A mutedHost is the host of the __tostring handlers that print runs for free.
type mutedHost struct{}

func (mutedHost) Print(string, int, string) {}
func (mutedHost) Random() (float64, error)  { return 0, errors.New("print draws no random numbers") }

// show returns the contents of a table, or else its name.
func (r *Runtime) show(table *lua.LTable, name string) string {
	allowed := min(shownSteps, maxPrintDebt-r.printDebt.Load())
	if allowed <= 0 || isOpaque(table) {
		return name
	}
	// The printer stops itself, so that the debt includes all of the step that went too far.
	budget := Budget{Steps: math.MaxInt64, Memory: math.MaxInt64}
	p := printer{stopAt: budget.Steps - allowed}
	err := r.Do(&budget, mutedHost{}, func(t *Thread) {
		p.t = t
		p.write(table)
	})
	r.printDebt.Add(math.MaxInt64 - budget.Steps)
	if err != nil {
		return name
	}
	return p.text.String()
}

func isOpaque(table *lua.LTable) bool {
	r := recordOf(table)
	if r == nil || r.virtual == nil {
		return false
	}
	_, viewable := r.virtual.(Viewable)
	return !viewable
}

// A printer writes a value much as Lua source would.
type printer struct {
	t      *Thread
	stopAt int64 // steps left in the thread's budget
	text   strings.Builder
	open   []any // the tables that are being written
}

func (p *printer) stepsLeft() int64 { return p.t.budget.Steps - p.stopAt }

func (p *printer) write(value any) {
	p.t.Charge(numberTextSteps, 0)
	if scripts, ok := value.(lua.LValue); ok && p.writeByHandler(scripts) {
		return
	}
	switch v := value.(type) {
	case lua.LString:
		p.text.WriteString(strconv.Quote(shortened(string(v))))
	case lua.LNumber:
		p.text.WriteString(NumberText(float64(v)))
	case lua.LBool:
		p.text.WriteString(v.String())
	case *lua.LTable:
		p.writeTable(v)
	case Viewable:
		p.writeEntries(nil, v.View)
	case lua.LValue:
		p.text.WriteString(v.Type().String())
	}
}

func shortened(text string) string {
	if len(text) <= shownStringBytes {
		return text
	}
	return strings.ToValidUTF8(text[:shownStringBytes], "") + "..."
}

func (p *printer) writeTable(table *lua.LTable) {
	virtual, isVirtual := p.t.VirtualOf(table)
	switch {
	case slices.Contains(p.open, any(table)):
		p.text.WriteString("<cycle>")
	case isOpaque(table):
		p.text.WriteString("{...}")
	case isVirtual:
		p.writeEntries(table, virtual.(Viewable).View)
	default:
		p.writeEntries(table, func(yield func(lua.LValue, any) bool) {
			key, value := p.t.next(table, lua.LNil)
			for key != lua.LNil && yield(key, value) {
				key, value = p.t.next(table, key)
			}
		})
	}
}

func (p *printer) writeEntries(table any, entries iter.Seq2[lua.LValue, any]) {
	p.open = append(p.open, table)
	p.text.WriteString("{")
	separator := ""
	nextIndex := lua.LNumber(1)
	for key, value := range entries {
		p.text.WriteString(separator)
		separator = ", "
		if len(p.open) > shownDepth || p.text.Len() > shownBytes || p.stepsLeft() <= 0 {
			p.text.WriteString("...")
			break
		}
		if key == nextIndex {
			nextIndex++
		} else {
			p.writeKey(key)
		}
		p.write(value)
	}
	p.text.WriteString("}")
	p.open = p.open[:len(p.open)-1]
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (p *printer) writeKey(key lua.LValue) {
	if name, ok := key.(lua.LString); ok && len(name) <= shownStringBytes && identifier.MatchString(string(name)) {
		p.text.WriteString(string(name) + " = ")
		return
	}
	p.text.WriteString("[")
	p.write(key)
	p.text.WriteString("] = ")
}

// writeByHandler writes what the value's __tostring gives, and reports whether that worked. All that the
// handler can reach is read-only while it runs. It is not run if that is too much, or includes a virtual table.
func (p *printer) writeByHandler(value lua.LValue) bool {
	handler := textHandler(value)
	if handler == lua.LNil {
		return false
	}
	held := Hold{runtime: p.t.runtime}
	defer held.thaw()
	if !held.freeze([]lua.LValue{handler, value}, p.mayFreeze) {
		return false
	}
	granted := max(p.stepsLeft()/2, 0) // the rest is for the contents, if it fails
	budget := Budget{Steps: granted, Memory: handlerBytes}
	var text string
	err := p.t.runtime.Do(&budget, mutedHost{}, func(t *Thread) { text = t.Text(value) })
	p.t.Charge(granted-budget.Steps, 0)
	if err == nil {
		p.text.WriteString(shortened(text))
	}
	return err == nil
}

func (p *printer) mayFreeze(value lua.LValue) bool {
	steps := int64(tableSteps)
	switch v := value.(type) {
	case *lua.LTable:
		if _, isVirtual := p.t.VirtualOf(v); isVirtual {
			return false
		}
		steps += int64(v.Len() + keyCount(v))
	case *lua.LFunction:
		steps += int64(len(v.Upvalues))
	}
	if steps > p.stepsLeft()/2 {
		return false
	}
	p.t.Charge(steps, 0)
	return true
}
