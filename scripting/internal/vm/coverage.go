package vm

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// Coverage counts the runs of each instruction of the chunks that it has been given. The code is not
// changed for it, so a script spends just what it would without. It is not safe for concurrent use.
type Coverage struct {
	functions  map[*lua.FunctionProto]*counted
	last       *counted // spares a lookup for all but the first instruction after a call or a return
	discovered []Spot
	period     int // counts the calls of Discovered
}

// counted is one function.
type counted struct {
	proto     *lua.FunctionProto
	runs      []int // by instruction; nil for a function that is not counted
	unreached int
	loops     []*loop // by instruction, for those that jump back
}

// A loop counts its rounds between two calls of Discovered.
type loop struct{ period, rounds, record int }

// turn reports whether the loop has just set a record that is worth noting: any up to 8, and then each doubling up to 64.
func (l *loop) turn(period int) bool {
	if l.period != period {
		l.period = period
		l.rounds = 0
	}
	l.rounds++
	if l.rounds <= l.record {
		return false
	}
	l.record = l.rounds
	return l.record <= 8 || l.record == 16 || l.record == 32 || l.record == 64
}

// A Spot is one instruction of a counted function.
type Spot struct {
	function *counted
	pc       int
}

// File returns the name that the spot's chunk was compiled under.
func (s Spot) File() string { return s.function.proto.SourceName }

// Runs returns how often the instruction has run.
func (s Spot) Runs() int { return s.function.runs[s.pc] }

// Unreached counts the instructions of the spot's function that have never run.
func (s Spot) Unreached() int { return s.function.unreached }

// Add starts to count a chunk, with all the functions in it.
func (c *Coverage) Add(chunk *Chunk) {
	if c.functions == nil {
		c.functions = map[*lua.FunctionProto]*counted{}
	}
	c.add(chunk.proto)
}

func (c *Coverage) add(proto *lua.FunctionProto) {
	function := &counted{proto: proto, runs: make([]int, len(proto.Code)), loops: make([]*loop, len(proto.Code))}
	for pc, code := range proto.Code {
		if rewrite.Instruction(code).ClosesLoop() {
			function.loops[pc] = &loop{}
		}
		if isWritten(proto, pc) {
			function.unreached++
		}
	}
	c.functions[proto] = function
	for _, constant := range proto.Constants {
		if inner, ok := constant.(*rewrite.Function); ok {
			c.add(inner.Proto)
		}
	}
}

// isWritten leaves out the instructions that the compiler adds, many of which can never run: jumps, the
// return that ends each function, and the moves that run in one step with the move before them.
func isWritten(proto *lua.FunctionProto, pc int) bool {
	switch rewrite.Instruction(proto.Code[pc]).Opcode() {
	case lua.OP_JMP, lua.OP_NOP, lua.OP_MOVE, lua.OP_MOVEN:
		return false
	}
	return pc < len(proto.Code)-1
}

func (c *Coverage) count(proto *lua.FunctionProto, pc int) {
	if c.last == nil || c.last.proto != proto {
		c.last = c.functions[proto]
		if c.last == nil {
			c.last = &counted{proto: proto}
		}
	}
	function := c.last
	if function.runs == nil {
		return
	}
	function.runs[pc]++
	isNew := function.runs[pc] == 1 && isWritten(proto, pc)
	if isNew {
		function.unreached--
	}
	if l := function.loops[pc]; (l != nil && l.turn(c.period)) || isNew {
		c.discovered = append(c.discovered, Spot{function, pc})
	}
}

// Discovered returns the spots that have run for the first time since the last call, and the ends of the loops
// that have gone round more often than between any two calls before.
func (c *Coverage) Discovered() []Spot {
	spots := c.discovered
	c.discovered = nil
	c.period++
	return spots
}

// Lines returns, by file and line, the runs of the line's busiest instruction.
func (c *Coverage) Lines() map[string]map[int]int {
	files := map[string]map[int]int{}
	for proto, function := range c.functions {
		lines := files[proto.SourceName]
		if lines == nil {
			lines = map[int]int{}
			files[proto.SourceName] = lines
		}
		for pc, runs := range function.runs {
			line := rewrite.SiteOf(proto, pc).Line
			if line > 0 && isWritten(proto, pc) {
				lines[line] = max(lines[line], runs)
			}
		}
	}
	return files
}

// tracer is [meter] for a thread whose runtime has a Coverage. Being a type of its own, it costs other threads nothing.
type tracer Thread

func (m *tracer) Done() <-chan struct{} {
	m.runtime.Coverage.count(runningInstruction(m.LState))
	return (*meter)(m).Done()
}

func (*tracer) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*tracer) Err() error                  { return nil }
func (*tracer) Value(any) any               { return nil }
