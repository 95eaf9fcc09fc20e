package vm_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// programPrelude gives random programs their tools. show hides what Lua 5.1 leaves open:
// addresses and the sign of zero.
const programPrelude = `local function show(...)
  local parts = {}
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    parts[i] = (type(v) == "table" or type(v) == "function") and type(v) or v == 0 and "0" or tostring(v)
  end
  print(table.concat(parts, " "))
end
local function id(...) return ... end
local function none() end
local function upto(n) local i = 0 return function(s, c) i = i + 1 if i <= n then return i, s, c end end end
local function value(x) return type(x) == "table" and x.n or x end
local class = {}
class.__index = class
local function new(n) return setmetatable({ n = n }, class) end
function class:plus(n, ...) return self.n + n, ... end
function class.__add(a, b) return value(a) + value(b) end
function class.__mod(a, b) return value(a) - value(b) end
function class.__unm(a) return 1 - a.n end
function class.__concat(a, b) return "<" .. type(a) .. type(b) .. ">" end
function class.__eq(a, b) return a.n == b.n end
function class.__lt(a, b) return a.n < b.n end
function class.__call(self, ...) return self.n, ... end
function class.__newindex(t, k, v) show("newindex", k, v) end
local T, later = { 1, 2, 3, x = 4 }, {}
G = 0
`

// programWriter writes a random program. In its templates, $n is a number, $a any value,
// $l a list of values, $N and $A variables of those kinds, and $b a block.
//
// Functions that assign to upvalues are called only where the order of evaluation
// cannot matter.
type programWriter struct {
	dice
	numbers, others []string // variables in scope
	depth, names    int
	inLoop          bool
}

func randomProgram(d dice) string {
	w := &programWriter{dice: d, numbers: []string{"n0", "n1"}, others: []string{"a0", "a1"}}
	return programPrelude + "local function main(n0, a0, n1, a1, ...)\n" + w.block(12) +
		"\nend\nshow(pcall(main, 1, nil, 2, 'x', 7, nil))\nfor i = 1, math.min(#later, 30) do show(pcall(later[i], i)) end"
}

func (w *programWriter) expand(choices ...string) string {
	w.depth++
	defer func() { w.depth-- }()
	return expand(w.pick(choices...), func(letter byte) string {
		switch letter {
		case 'n':
			return w.number()
		case 'a':
			return w.anything()
		case 'l':
			return w.expand("$a", "$a, $a", "$a, $a, $a", "...", "$a, ...", "id($a, $a)", "$a, id($a, ...)", "none()", "new($n)($a)")
		case 'N':
			return w.pick(w.numbers...)
		case 'A':
			return w.pick(w.others...)
		}
		return "\n" + w.block(3) + "\n"
	})
}

func (w *programWriter) deep() bool { return w.IntN(8) < w.depth }

func (w *programWriter) number() string {
	if w.deep() {
		return w.expand("$N", "$N", "G", "T.x", "T[2]", strconv.Itoa(w.IntN(9)-2), "0x10", "0010", "1.5")
	}
	return w.expand("($n + $n)", "($n - $n)", "($n * $n % 97)", "($n % 5)", "(- $N)", "('3' + $n)", "(id($n, $a))", "($a and $n or $n)",
		"select('#', $l)", "#{ $n, $n, x = id($l) }", "(new($n):plus($n))", "(new($n) + $n)", "($n % new($n))", "(-new($n))",
		"T[$n % 3 - $N % 1 * 0 >= 1 and 1 or 2]", "(function(p, ...) p = id(p + $N) return p end)($n, $l) + 0")
}

func (w *programWriter) anything() string {
	if w.deep() {
		return w.expand("$A", "$A", "$N", "nil", "true", "false", "'s'", "(...)", "H", "T.y")
	}
	return w.expand("$n", "($a and $a)", "($a or $a)", "($a and $a or $a)", "(($a or $a) and $a)", "(not $a)", "($a == $a)", "($a ~= $a)",
		"($n < $n)", "($n >= $n)", "(id($l))", "('a' .. ($n + 0) .. 'b')", "('a' .. new($n) .. 1)", "(new($n) <= new($n))",
		"(new($n) == new($n))", "({ $l })[2]", "({ k = $a, [$n + 0.25] = $a }).k", "(tostring($n + 0) > tostring($n + 0))")
}

// block writes statements in a scope of their own, and then shows its variables.
func (w *programWriter) block(most int) string {
	numbers, others := slices.Clone(w.numbers), slices.Clone(w.others)
	defer func() { w.numbers, w.others = numbers, others }()
	var lines []string
	for range w.IntN(most + 1) {
		lines = append(lines, w.statement())
	}
	if w.inLoop && w.IntN(5) == 0 {
		return strings.Join(append(lines, "break"), ";\n")
	}
	return strings.Join(append(lines, w.expand("show($N, $A, $N, $A)")), ";\n")
}

func (w *programWriter) statement() string {
	w.names++
	n, a := fmt.Sprint("n", w.names%7), fmt.Sprint("a", w.names%7) // names repeat, to shadow
	switch kind := w.IntN(10); {
	case kind < 2:
		text := w.expand("local "+n+", "+a+" = $n, $l", "local "+n+", "+a+" = $n", "local "+n+" = $n local "+a+" = $l")
		w.numbers, w.others = append(w.numbers, n), append(w.others, a)
		return text
	case kind < 5 || w.depth > 3:
		return w.expand("$N = $n", "$A = $a", "$A = $l", "$N, $N = $N, $N", "$A, $N, $A = $a, $n, $l", "$A, $A = $l", "G, H = $n, $a",
			"T.x, $N, T.y = $N, T.x, $a", "T[2], T[1] = T[1], $n", "show($l)", "new(1).k = $a", "$A = { $A }", "$A = $A or $a", "$N = id($n, $N)")
	case kind < 7:
		return w.expand("if $a then $b end", "if $a then $b elseif $a then $b else $b end", "do $b end", "if false then local x end")
	case kind < 9:
		return w.loop(n, a)
	}
	return w.function(n, a)
}

func (w *programWriter) loop(n, a string) string {
	numbers, others, inLoop := w.numbers, w.others, w.inLoop
	defer func() { w.numbers, w.others, w.inLoop = numbers, others, inLoop }()
	w.inLoop = true
	if w.IntN(3) == 0 {
		return w.expand("do local c = 0 while c < 2 and ($a or c == 0) do c = c + 1 $b end end", "while false do $b end",
			"do local c = 0 repeat c = c + 1 local d = c later[#later + 1] = function() return d end do $b end until d > 1 or $a end",
			"repeat $b until true", "while true do do $b end break end")
	}
	// No generic for has more than three expressions, which Lua 5.1.5 itself miscompiles.
	head := w.expand("for "+n+" = 1, 2 do local "+a, "for "+n+" = $n % 3, '0', -1 do local "+a,
		"for "+n+", "+a+" in ipairs({ $n, $n }) do", "for "+n+", "+a+" in upto(2) do", "for "+n+", "+a+" in upto(2), id($l) do")
	w.numbers, w.others = append(slices.Clone(numbers), n), append(slices.Clone(others), a)
	return head + w.expand(" $b end")
}

func (w *programWriter) function(n, a string) string {
	numbers, others, inLoop := w.numbers, w.others, w.inLoop
	defer func() { w.numbers, w.others, w.inLoop = numbers, others, inLoop }()
	call := w.expand("show(pcall(f, $n, $l))", "show(xpcall(function(...) return f(1) end, id))", "later[#later + 1] = f")
	w.numbers, w.others, w.inLoop = append(slices.Clone(numbers), n), append(slices.Clone(others), a), false
	end := w.expand("return $l", "return", "error('e' .. ($n + 0))", "error({})", "return $A.x.y", "return $A + 1", "return $A < 1", "$A()", "return #$A .. {}")
	return "do local function f(" + n + ", " + a + ", ...) do" + w.expand("$b") + "end " + end + " end " + call + " end"
}
