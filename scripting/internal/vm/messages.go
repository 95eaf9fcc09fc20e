package vm

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// unnamed stands for a value that is no operand of the running instruction.
const unnamed = -1

// translateError receives the errors that gopher-lua raises itself, and raises them
// again in Lua 5.1's words. Its own can hold addresses, and name no variables.
func translateError(state *lua.LState) {
	t := threadOf(state)
	t.worn = t.worn || stackRoom(state) > maxStackValues // raising enlarges a full stack for good
	message := lua.LVAsString(t.Get(-1))
	switch {
	case strings.HasSuffix(message, " stack overflow"):
		t.limitDepth()
	case strings.HasSuffix(message, " registry overflow"):
		t.limitStack()
	}
	if f, _ := t.frame(0); f.isLua() {
		t.explainInstruction(f)
	}
	t.Raise("%s", strings.TrimPrefix(withoutPosition(message, t.position().file), " "))
}

// withoutPosition drops the "file:number:" that gopher-lua puts before a message.
func withoutPosition(message, file string) string {
	if rest, ok := strings.CutPrefix(message, file+":"); ok {
		_, message, _ = strings.Cut(rest, ":")
	}
	return message
}

// explainInstruction raises the error of the instruction that failed in f.
func (t *Thread) explainInstruction(f frame) {
	operand := func(index int, constant bool) lua.LValue {
		if constant {
			return f.fn.Proto.Constants[index]
		}
		_, value := t.GetLocal(f.debug, index+1)
		return value
	}
	switch inst := f.instruction(); inst.Opcode() {
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
		t.raiseType("index", operand(inst.B()), 0)
	case lua.OP_SELF:
		t.raiseType("index", operand(inst.B()), 1)
	case lua.OP_CALL, lua.OP_TFORLOOP:
		t.raiseType("call", operand(inst.A(), false), 0)
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV:
		t.raiseArithmetic(operand(inst.B()), operand(inst.C()))
	case lua.OP_UNM:
		t.raiseArithmetic(operand(inst.B()), lua.LNil)
	case lua.OP_LT, lua.OP_LE:
		t.raiseComparison(operand(inst.B()), operand(inst.C()))
	}
}

// raiseType says that an action cannot be done to value, which is the given operand of
// the running instruction.
func (t *Thread) raiseType(action string, value lua.LValue, operand int) {
	if origin := t.operand(operand); origin.Kind != "" {
		t.Raise("attempt to %s %s '%s' (a %s value)", action, origin.Kind, abridged(origin.Name), value.Type())
	}
	t.Raise("attempt to %s a %s value", action, value.Type())
}

// operand describes an operand of the instruction that is running or that called the
// running helper.
func (t *Thread) operand(index int) rewrite.Operand {
	for f := range t.frames() {
		if f.isLua() {
			return f.site().Operand(index)
		}
		break
	}
	return rewrite.Operand{}
}

func (t *Thread) raiseArithmetic(a, b lua.LValue) {
	if _, ok := t.toNumber(a); ok {
		t.raiseType("perform arithmetic on", b, 1)
	}
	t.raiseType("perform arithmetic on", a, 0)
}

func (t *Thread) raiseComparison(a, b lua.LValue) {
	if a.Type() == b.Type() {
		t.Raise("attempt to compare two %s values", a.Type())
	}
	t.Raise("attempt to compare %s with %s", a.Type(), b.Type())
}

func (t *Thread) checkCallable(value lua.LValue) {
	if value.Type() != lua.LTFunction && t.metamethod(value, "__call").Type() != lua.LTFunction {
		t.raiseType("call", value, unnamed)
	}
}

// raiseFrozen refuses a change to something that was made at load time.
func (t *Thread) raiseFrozen(change string) {
	if t.isLoading() {
		t.Raise("cannot %s: it is read-only, because it belongs to the engine or to a pack that has finished loading; change a copy, which sandbox.copy makes", change)
	}
	t.Raise("cannot %s: it is read-only after loading; keep state that changes in ctx.data", change)
}

func (t *Thread) isLoading() bool {
	_, loading := t.host.(LoadingHost)
	return loading
}

// raiseFrozenKey refuses a store into a frozen table.
func (t *Thread) raiseFrozenKey(key lua.LValue) {
	table := "a table"
	if origin := t.operand(0); origin.Kind != "" && origin.Name != "?" {
		table = fmt.Sprintf("table '%s'", abridged(origin.Name))
	}
	switch key := key.(type) {
	case lua.LString:
		t.raiseFrozen(fmt.Sprintf("set field '%s' of %s", abridged(string(key)), table))
	case lua.LNumber:
		t.raiseFrozen(fmt.Sprintf("set index %s of %s", NumberText(float64(key)), table))
	}
	t.raiseFrozen(fmt.Sprintf("set a %s key of %s", key.Type(), table))
}

// abridged shortens a name for a message.
func abridged(name string) string {
	const most = 60
	if len(name) <= most {
		return name
	}
	return strings.ToValidUTF8(name[:most], "") + "..."
}
