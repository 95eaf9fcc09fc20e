package vm_test

import (
	"fmt"
	"strconv"
	"strings"
)

// callsPrelude prints results exactly, but for the signs of zero and NaN.
const callsPrelude = `local function text(v)
  if type(v) == "number" then return v ~= v and "nan" or v == 0 and "0" or ("%.17g"):format(v) end
  if type(v) == "string" then return "'" .. v:gsub("%c", function(c) return "\\" .. c:byte() end) .. "'" end
  if type(v) ~= "table" then return tostring(v) end
  local parts = {}
  for i = -1, 9 do parts[#parts + 1] = text(v[i]) end
  return "{" .. table.concat(parts, ",") .. "}"
end
local function show(...)
  local parts = {}
  for i = 1, select("#", ...) do parts[i] = text((select(i, ...))) end
  print(table.concat(parts, " "))
end
local function near(x) return x ~= x and "nan" or ("%.9g"):format(x + 0) end
local function all(iterator) local found = {} for a, b in iterator do found[#found + 1] = a .. "/" .. tostring(b) end return found end
`

// In these, $s is a string, $p a pattern, $i a small integer, $x any number, $v any
// value, $t a list, $f a format's flags and sizes, and $d text that may be a number.
var callTemplates = []string{
	"string.find($s, $p)", "string.find($s, $p, $i)", "string.find($s, $s, $i, true)", "string.match($s, $p)", "string.match($s, $p, $i)",
	"all(string.gmatch($s, $p))", "string.gsub($s, $p, '<%0%1%%>')", "string.gsub($s, $p, '%2', $i)", "string.gsub($s, $p, $v)",
	"string.gsub($s, $p, { a = 1, b = false, [2] = 'two', ['('] = {} })", "string.gsub($s, $p, function(a, b) return b or a end)",
	"string.sub($s, $i, $i)", "($s):sub($i)", "($s):byte($i, $i)", "($s):byte()", "string.char($i, 200)", "($s):rep($i)", "($s):rep($v)",
	"($s):upper(), ($s):lower(), ($s):reverse(), ($s):len()", "string.len($v)", "string.sub($s, $v)", "$s < $s, $s <= $s",
	"string.format('%$fd|%$fi', $i, $i * 1234.5)", "string.format('%$fx|%$fX|%$fo|%$fu', $i, $i * 999, $i, $i)", "string.format('%$ff', $x)",
	"string.format('%$fe|%$fE', $x, $x)", "string.format('%$fg|%$fG', $x, $x)", "string.format('%$fs|%q|%%|%5c', $s, $s, 65)",
	"string.format('%s %s', $v)", "string.format('%$fy', 1)", "string.format('%100d', 1)",
	"tostring($x), $x .. ''", "tonumber($d)", "$d + 1", "-$d", "tonumber($v)", "tonumber('1' .. math.abs($i), 16), tonumber('zZ', 36), tonumber('12', $i)",
	"$x % $x", "$x / $x", "2 ^ $i, 10 ^ $i, ($i) ^ 3", "near(($x) ^ $x)", "math.floor($x), math.ceil($x), math.abs($x), math.sqrt($x)",
	"math.fmod($x, $x)", "math.modf($x)", "math.frexp($x)", "math.ldexp($x, $i)", "math.max($x, $x, $v), math.min($x, $x)", "math.deg($x), math.rad($x)",
	"near(math.sin($x)), near(math.cos($x)), near(math.tan($x))", "near(math.asin($x)), near(math.acos($x)), near(math.atan($x)), near(math.atan2($x, $x))",
	"near(math.exp($x)), near(math.log($x)), near(math.log10($x))", "near(math.sinh($x)), near(math.cosh($x)), near(math.tanh($x))",
	"select($i, 'a', 'b', 'c')", "unpack($t)", "unpack($t, $i, $i)", "table.concat($t, $s)", "table.concat($t, ',', $i, $i)", "table.maxn($t), table.getn($t)",
	"(function(t) table.insert(t, $i, 'new') return t end)($t)", "(function(t) return t, table.remove(t, $i) end)($t)",
	"(function(t) return t, table.remove(t) end)($t)", "(function(t) table.sort(t) return t end)($t)",
	"(function(t) table.sort(t, function(a, b) return a > b end) return t end)($t)",
	"type($v), rawequal($v, $v)", "assert($v, $s)", "rawget($v, 1)", "setmetatable({}, $v)", "#$v", "$v .. $v", "$v < $v", "$v * $v",
}

func randomCalls(d dice) string {
	lines := []string{callsPrelude}
	for range 40 {
		lines = append(lines, "show(pcall(function() return "+expand(d.pick(callTemplates...), d.argument)+" end))")
	}
	return strings.Join(lines, "\n")
}

func (d dice) several(most int, choices ...string) (text string) {
	for range d.IntN(most + 1) {
		text += d.pick(choices...)
	}
	return text
}

func (d dice) argument(letter byte) string {
	switch letter {
	case 's':
		return `"` + d.several(10, "a", "a", "b", "ab", "B", "1", "23", " ", "(", ")", "-", "]", "%", ".", `\n`, `\"`, `\200`) + `"`
	case 'p':
		return `"` + d.pick("", "", "^") + d.several(4, "a", "b", ".", "%a", "%d", "%S", "%w+", "%p", "%U", "%x", "[ab]", "[^a]", "[a-c1]", "[]%d-]",
			"*", "+", "-", "?", ".-", "(a*)", "(.)", "(%w+)", "()", "%b()", "%f[%w]", "%1", "%.", "(", ")", "[", "%", "$") + `"`
	case 'i':
		return strconv.Itoa(d.IntN(12) - 4)
	case 'x':
		return "(" + d.pick("0", "1", "-1", "0.5", "3", "-7.25", "0.1", "1e15", "123456789012345", "1e100", "1e-7", "2^53", "1/3", "math.huge", "-math.huge",
			fmt.Sprint(d.NormFloat64()), fmt.Sprint(d.NormFloat64()*1000)) + ")"
	case 't':
		return "{" + d.several(6, "1,", "2,", "3,", "5.5,", "-4,") + "}"
	case 'f':
		return d.several(2, "-", "+", " ", "#", "0") + d.pick("", "", "3", "12") + d.pick("", "", ".", ".0", ".2", ".20")
	case 'd':
		return `"` + d.several(4, "1", "0", "25", ".", "e", "E2", "-", "+", " ", "0x", "f", "_") + `"`
	}
	return "(" + d.pick("nil", "true", "false", "2", "'2'", "'x'", "{}") + ")"
}

// randomTableUse stores, deletes and walks keys that move in and out of a table's list.
// It prints only what Lua 5.1 defines: the entries, and that # gives a border.
func randomTableUse(d dice) string {
	lines := []string{`local t = {}
local function walk(drop)
  local seen = {}
  for k, v in pairs(t) do
    seen[#seen + 1] = k .. "=" .. v .. "=" .. t[k]
    if drop and v % drop == 0 then t[k] = nil else t[k] = v + 1 end
  end
  table.sort(seen)
  print(table.concat(seen, " "), (#t == 0 or t[#t] ~= nil) and t[#t + 1] == nil, next(t) == nil, t[3], rawget(t, 7), table.maxn(t))
end`}
	for i := range 80 {
		key := d.pick(strconv.Itoa(d.IntN(6)), strconv.Itoa(d.IntN(12)), strconv.Itoa(d.IntN(12)), d.pick("'a'", "'b'", "-1", "1.5", "1e7", "1e10"))
		store := fmt.Sprintf("t[%s] = %d", key, i)
		lines = append(lines, d.pick(store, store, store, store, store, "t["+key+"] = nil", d.pick("walk()", "walk(2)", "walk(3)", "walk(1)")))
	}
	return strings.Join(append(lines, "walk()"), "\n")
}
