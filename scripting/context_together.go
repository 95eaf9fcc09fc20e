package scripting

import (
	"errors"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// privateMethods change nothing by themselves, but reach what a console must not see.
var privateMethods = []method{
	{"call", 50, 0, (*context).callExport},
	{"data_of", 20, 0, (*context).dataOf},
	{"refuse", 0, 0, (*context).refuse},
}

// maxCallValues bounds the arguments, and the results, of one ctx.call.
const maxCallValues = 250

func (c *context) callExport() int {
	t := c.thread
	name := checkText(t, 1)
	c.check("ctx.call", c.tx.Rules().CheckExport(name))
	given := make([]lua.LValue, t.GetTop()-1)
	for i := range given {
		given[i] = t.Get(i + 2)
	}
	args := unpackValues(packValues(t, "an argument of ctx.call", given))
	c.settleOwn()
	results, err := c.tx.Call(name, args...)
	if err != nil {
		c.passOn(err)
	}
	values := unpackValues(results)
	for _, value := range values {
		t.Push(lendValue(t, value, argumentManner))
	}
	return len(values)
}

// passOn makes an export's failure the caller's. As anywhere, pcall catches an error, but no refusal and no limit.
func (c *context) passOn(err error) {
	failure, isRejection := errors.AsType[*engine.Rejection](err)
	switch {
	case isRejection && failure.Code == engine.ScriptLimit && failure.File == "":
		c.thread.Limit("ctx.call: %v", err)
	case isRejection && failure.Code != engine.ScriptError:
		c.thread.Abort(failure)
	case isRejection && failure.File != "":
		c.thread.Charge(rejectionSteps, 0)
		thrown := &vm.Error{File: failure.File, Line: failure.Line, Traceback: failure.Traceback}
		thrown.Message = strings.TrimPrefix(failure.Message, thrown.Error())
		c.thread.Rethrow(thrown)
	}
	c.check("ctx.call", err)
}

// packValues copies values into a list, with their number as "n", since any may be nil.
func packValues(t *vm.Thread, what string, values []lua.LValue) (list engine.Table) {
	if len(values) > maxCallValues {
		t.Raise("ctx.call passes at most %d values each way; put them in a table", maxCallValues)
	}
	for i, value := range values {
		t.Charge(lookupSteps, 0)
		list = list.Set(engine.Number(i+1), copier{thread: t, what: what}.copy(value, 1))
	}
	return list.With("n", engine.Number(len(values)))
}

// unpackValues takes what packValues made, or what an export in Go returned: a list, one value, or nil.
func unpackValues(packed engine.Value) []engine.Value {
	list, isTable := packed.(engine.Table)
	count, counted := list.Field("n").(engine.Number)
	switch {
	case packed == nil:
		return nil
	case !isTable:
		return []engine.Value{packed}
	case !counted:
		count = engine.Number(list.Len())
	}
	values := make([]engine.Value, int(min(max(count, 0), maxCallValues)))
	for i := range values {
		values[i] = list.Get(engine.Number(i + 1))
	}
	return values
}

// dataOf takes an ID, a position, or a container and an index.
func (c *context) dataOf() int {
	t := c.thread
	var owner engine.Owner
	var found bool
	if container := c.container(1); t.Get(2) != lua.LNil || container.Section != "" {
		var err error
		owner, found, err = c.tx.OwnerIn(container, checkIndex(t, 2))
		c.check("ctx.data_of", err)
	} else {
		owner, found = c.owner(container)
	}
	if !found {
		return t.Return(lua.LNil)
	}
	return t.Return(c.borrow(owner).handle)
}

// owner returns the entity or the block that an ID or a position names.
func (c *context) owner(named engine.Container) (engine.Owner, bool) {
	if at, given := named.Pile.Get(); given {
		return c.tx.OwnerAt(at)
	}
	return c.tx.OwnerByID(named.ID)
}
