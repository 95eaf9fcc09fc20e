package vm

import (
	"time"
)

// Budget is what a script has left to spend.
type Budget struct {
	// Steps pays for instructions, at one each, and for the work of library functions.
	Steps int64
	// Memory pays for the bytes that are allocated, at fixed prices and with no refunds.
	Memory int64
}

// MaxStringBytes is the length of the longest string that a script can make.
const MaxStringBytes = 16 << 20

const (
	maxCallDepth   = 2000    // frames, counting those of library functions and helpers
	maxStackValues = 1 << 18 // in all frames together
	maxIndexChain  = 100     // tables that one access may visit, as in Lua 5.1
)

// Prices in steps. A step is meant to take no more than about 50 ns.
const (
	callSteps       = 2   // a call between Go and Lua
	tableSteps      = 4   // a new table or closure
	keySteps        = 4   // a new key
	errorSteps      = 200 // a caught error
	numberTextSteps = 4   // a number made into text, or read from it
	seriesSteps     = 20  // pow, exp, log or a trigonometric function

	valuesPerStep  = 4  // copied on the stack or scanned in a list
	copiedPerStep  = 64 // bytes copied, hashed or compared
	scannedPerStep = 8  // bytes looked at one by one
)

// Prices in bytes, close to what Go keeps allocated for gopher-lua's values.
const (
	tableBytes    = 176
	slotBytes     = 56  // an item of a list
	keyBytes      = 200 // any other entry
	firstKeyBytes = 500 // more for a table's first such entry
	recordBytes   = 192 // a table's record
	boxBytes      = 112
	closureBytes  = 64
	upvalueBytes  = 64
	stringBytes   = 24 // besides the text
)

// meter is a thread in the role of its state's context. gopher-lua asks a context
// whether it is done before each instruction, which lets it count them.
type meter Thread

func (m *meter) Done() <-chan struct{} {
	m.budget.Steps--
	if m.budget.Steps < 0 {
		(*Thread)(m).overspent()
	}
	return nil
}

func (*meter) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*meter) Err() error                  { return nil }
func (*meter) Value(any) any               { return nil }

// Charge deducts from the budget, and ends the script with a limit if that is spent.
// Call it before doing the work.
func (t *Thread) Charge(steps, bytes int64) {
	t.budget.Steps -= steps
	t.budget.Memory -= bytes
	if t.budget.Steps|(t.budget.Memory-t.passage.floor) < 0 {
		t.runLow()
	}
}

func (t *Thread) runLow() {
	if t.budget.Steps|t.budget.Memory < 0 {
		t.overspent()
	}
	if err := t.passage.pass(t.budget.Memory); err != nil {
		t.Abort(Refusal{err})
	}
}

func (t *Thread) overspent() {
	left := *t.budget
	*t.budget = Budget{Steps: max(left.Steps, 0), Memory: max(left.Memory, 0)}
	if left.Memory < 0 {
		t.Limit("script used up its budget of memory")
	}
	t.Limit("script used up its budget of steps")
}

func (t *Thread) chargeSteps(steps int) { t.Charge(int64(steps), 0) }

// chargeString pays for making a string.
func (t *Thread) chargeString(length int) {
	t.checkStringLength(float64(length))
	t.Charge(int64(1+length/copiedPerStep), int64(stringBytes+length))
}

func (t *Thread) checkStringLength(length float64) {
	if length > MaxStringBytes {
		t.Limit("string length is over the limit of %d bytes", MaxStringBytes)
	}
}

// chargeValues pays for putting values on the stack.
func (t *Thread) chargeValues(count int) {
	if count > maxStackValues {
		t.limitStack()
	}
	t.chargeSteps(count / valuesPerStep)
}

func (t *Thread) limitStack() {
	t.Limit("stack size is over the limit of %d values: too many arguments, results or nested calls", maxStackValues)
}
