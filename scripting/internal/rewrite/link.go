package rewrite

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// The layout of an instruction, from the top: opcode, A, then C and B, or Bx for both.
const (
	opcodeShift = 26
	aShift      = 18
	cShift      = 9
	aMask       = 0xff
	operandMask = 0x1ff
	maxConstant = 1<<18 - 1
	maxJump     = 1<<17 - 1
	constantBit = 0x100 // in B or C: the operand is a constant, not a register

)

// How much one step may do.
const (
	maxMovesPerStep  = 4
	registersPerStep = 16
)

// Instruction is one instruction of gopher-lua's virtual machine.
type Instruction uint32

// Opcode returns one of gopher-lua's OP_ constants.
func (i Instruction) Opcode() int { return int(i >> opcodeShift) }

// A returns the first operand, a register.
func (i Instruction) A() int { return int(i >> aShift & aMask) }

// B returns the second operand: an index of a register or of a constant.
func (i Instruction) B() (index int, constant bool) {
	return int(i & aMask), i&constantBit != 0
}

// C returns the third operand, as B does the second.
func (i Instruction) C() (index int, constant bool) { return (i >> cShift).B() }

// ClosesLoop reports whether the instruction runs once in each round of a loop.
func (i Instruction) ClosesLoop() bool {
	opcode := i.Opcode()
	jumpsBack := opcode == lua.OP_JMP && i&maxConstant < maxJump // sBx is stored plus maxJump
	return jumpsBack || opcode == lua.OP_FORLOOP || opcode == lua.OP_TFORLOOP
}

func (i Instruction) withOpcode(opcode int) uint32 {
	return uint32(i)&(1<<opcodeShift-1) | uint32(opcode)<<opcodeShift
}

// link finishes a compiled function: it loads the constants that the compiler was not
// shown, removes tail calls, and checks that nothing unguarded is left.
func link(proto *lua.FunctionProto, sites *siteTable) {
	// Each call clears the function's registers, so a wide function starts with idle steps.
	idle := int(proto.NumUsedRegisters) / registersPerStep
	proto.Code = slices.Concat(slices.Repeat([]uint32{Instruction(0).withOpcode(lua.OP_NOP)}, idle), proto.Code)
	sites.lines = slices.Concat(slices.Repeat([]int{max(proto.LineDefined, 1)}, idle), proto.DbgSourcePositions)
	proto.Constants = slices.Clone(proto.Constants) // without the room that the compiler reserved
	proto.DbgSourcePositions = make([]int, len(proto.Code))
	proto.DbgCalls = nil
	proto.DbgLocals = nil
	proto.DbgUpvalues = nil
	proto.FunctionPrototypes = nil
	proto.IsVarArg &^= lua.VarArgNeedsArg // Lua 5.0's arg table would be an uncharged allocation

	indexes := map[lua.LValue]int{}
	for pc, code := range proto.Code {
		proto.DbgSourcePositions[pc] = pc
		site := sites.lookup(sites.lines[pc])
		switch inst := Instruction(code); inst.Opcode() {
		case lua.OP_GETGLOBAL:
			if site.constant != nil {
				proto.Code[pc] = Instruction(inst.A()<<aShift | intern(proto, indexes, site)).withOpcode(lua.OP_LOADK)
			}
		case lua.OP_TAILCALL: // so tracebacks are whole, and endless recursion meets the depth limit
			proto.Code[pc] = inst.withOpcode(lua.OP_CALL)
		case lua.OP_MOVEN: // C counts the moves after it that run in the same step
			proto.Code[pc] = code&^(operandMask<<cShift) | min(code>>cShift&operandMask, maxMovesPerStep-1)<<cShift
		case lua.OP_SETGLOBAL, lua.OP_SETUPVAL, lua.OP_SETTABLE, lua.OP_SETTABLEKS, lua.OP_SETLIST,
			lua.OP_NEWTABLE, lua.OP_CLOSURE, lua.OP_CONCAT, lua.OP_LEN, lua.OP_MOD, lua.OP_POW:
			refuse(site.Line, "internal error in the compiler: opcode %d is not guarded", inst.Opcode())
		}
	}
	proto.Constants = append(proto.Constants, sites)
}

// intern returns the index of the site's constant, adding it if it is new.
func intern(proto *lua.FunctionProto, indexes map[lua.LValue]int, site Site) int {
	if index, ok := indexes[site.constant]; ok && !isIrregular(site.constant) {
		return index
	}
	index := len(proto.Constants)
	if index > maxConstant {
		refuse(site.Line, "function has more constants than the limit of %d: split it", maxConstant)
	}
	proto.Constants = append(proto.Constants, site.constant)
	if !isIrregular(site.constant) {
		indexes[site.constant] = index
	}
	return index
}

// isIrregular reports whether value is -0 or NaN, which == cannot find in a list.
func isIrregular(value lua.LValue) bool {
	n, ok := value.(lua.LNumber)
	return ok && (math.IsNaN(float64(n)) || n == 0 && math.Signbit(float64(n)))
}
