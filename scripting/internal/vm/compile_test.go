package vm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

const mebibyte = 1 << 20

func TestCompileErrors(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"local x =\n= 1", "a.lua:2: syntax error near '='"},
		{"function f()\n  if x then\n  end\n", "a.lua:3: 'end' expected (to close 'function' at line 1) near the end of the file"},
		{"x = {\n1,", "a.lua:2: '}' expected (to close '{' at line 1)"},
		{"\nx = 'abc\ny = 1", "a.lua:2: unfinished string"},
		{"\nx = [[abc\n\n", "a.lua:2: unfinished string"},
		{"x = 1\n\nif x != 1 then end", "a.lua:3: invalid token near '!'"},
		{"x = \x1b", `a.lua:1: invalid token near '\x1b'`},
		{"x = 1e+ ", "a.lua:1: malformed number"},
		{"\ngoto done", "a.lua:2: 'goto' and labels are not part of Lua 5.1"},
		{"while x do local function f()\nbreak end end", "a.lua:2: no loop to break"},
		{"function f()\nreturn ... end", "a.lua:2: cannot use '...' outside a vararg function"},
		{"\nx = " + strings.Repeat("not ", 201) + "x", "a.lua:2: nesting is deeper than the limit of 200"},
		{"x = " + strings.Repeat("(", 201), "limit of 200"},
		{"x = " + strings.Repeat("{", mebibyte-4), "limit of 200"},
		{"x = " + strings.Repeat("- ", mebibyte/4), "limit of 10000"},
		{"x = x" + strings.Repeat(".x", 20000), "limit of 10000"},
		{"x = x" + strings.Repeat("+x", 20000), "limit of 10000"},
		{"\nfunction f() " + strings.Repeat("local x ", 201) + "end", "a.lua:2: function needs more than the limit of 200 local variables"},
		{"for i = 1, 2 do " + strings.Repeat("x=1 ", 40000) + "end", "loop is longer than the limit"},
		{"if x then " + strings.Repeat("x=1 ", 40000) + "end", "longer than the limit of 131071 instructions"},
		{strings.Repeat(" ", mebibyte+1), "over the limit of 1048576"},
	} {
		_, err := vm.Compile("a.lua", c.source)
		assert.Contains(t, scriptError(t, err).Error(), c.want)
	}
}

func TestCompileAcceptsSourceAtItsLimits(t *testing.T) {
	assert.Equal(t, "true", output(t, "local x = "+strings.Repeat("not ", 200)+"true print(x)"))
	assert.Equal(t, "1", output(t, "\uFEFF#!/usr/bin/env lua\r\nprint(1)\r\n"))
	assert.Equal(t, "5001", output(t, "local a = 'x' print(#(a"+strings.Repeat("..a", 5000)+"))"))
	assert.Equal(t, "524288", output(t, "print(#'"+strings.Repeat("x", mebibyte/2)+"')"))
}

// BenchmarkCompile compiles the largest files of the shapes that are hardest to compile.
func BenchmarkCompile(b *testing.B) {
	for _, c := range []struct{ name, source string }{
		{"data", "return {" + numbered(140000, "%d,") + "}"},
		{"constants", "local x " + numbered(110000, "x=%d ")},
		{"globals", "local x " + numbered(100000, "x=g%d ")},
		{"calls", strings.Repeat("f()", 349000)},
		{"functions", "return {" + strings.Repeat("function()end,", 74000) + "}"},
		{"sums", strings.Repeat("x=x"+strings.Repeat("+x", 9000)+" ", 58)},
		{"elseifs", strings.Repeat("do local _ = function() if x then "+strings.Repeat("elseif x then ", 18000)+"end end end ", 4)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := vm.Compile("a.lua", c.source)
				require.NoError(b, err)
			}
		})
	}
}

// FuzzCompile checks that no source makes the compiler or the runtime fail inside.
func FuzzCompile(f *testing.F) {
	for _, generate := range []func(dice) string{randomProgram, randomCalls, randomTableUse} {
		f.Add(generated(generate)[0])
	}
	f.Add("local a, b = ... for k, v in pairs{a, [2] = b, f = function(...) return a or ... end} do a, b = #k .. v, -a ^ 2 end")
	f.Add("repeat local x = 1 if x then break elseif y then x:m 'a' end until x < 0x1 --[==[ ]==]")
	f.Fuzz(func(t *testing.T, source string) {
		chunk, err := vm.Compile("a.lua", source)
		if err == nil {
			r := vm.New()
			err = r.Do(&vm.Budget{Steps: 20_000, Memory: mebibyte}, &host{}, func(th *vm.Thread) { th.Run(chunk, r.NewGlobals()) })
		}
		if err != nil && !strings.Contains(source, "internal") {
			failure := scriptError(t, err)
			require.NotContains(t, failure.Message, "internal")
			require.Positive(t, failure.Line)
		}
	})
}
