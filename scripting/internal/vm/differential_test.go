package vm_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var seeds = flag.Int("seeds", 100, "how many random programs of each kind to compare with lua5.1")

const separator = "\n--next--\n"

// referenceDriver runs each program of its input as a.lua, with globals of its own.
const referenceDriver = `
for source in io.read("*a"):gmatch("(.-)\n%-%-next%-%-\n") do
  local globals = setmetatable({}, { __index = _G })
  local ok, problem = pcall(function() setfenv(assert(loadstring(source, "=a.lua")), globals)() end)
  if not ok then print("FAILED " .. tostring(problem)) end
  print("--next--")
end`

// compareWithReference checks that each program prints here what it prints in lua5.1.
func compareWithReference(t *testing.T, programs []string) {
	t.Helper()
	path, err := exec.LookPath("lua5.1")
	if err != nil {
		require.Empty(t, os.Getenv("SANDBOXCTL_REQUIRE_TOOLS"), "lua5.1 is required")
		t.Skip("lua5.1 is not installed, so there is nothing to compare with")
	}
	reference := exec.Command(path, "-e", referenceDriver)
	reference.Stdin = strings.NewReader(strings.Join(programs, separator) + separator)
	printed, err := reference.Output()
	require.NoError(t, err)
	wanted := strings.Split(string(printed), separator)
	require.Len(t, wanted, len(programs)+1, "every program must print something")
	for i, source := range programs {
		h := &host{}
		_, err := load(source, h)
		require.NoError(t, err, "program %d:\n%s", i, source)
		require.Equal(t, wanted[i], strings.Join(h.printed, "\n"), "program %d:\n%s", i, source)
	}
}

func generated(generate func(dice) string) []string {
	programs := make([]string, *seeds)
	for seed := range programs {
		programs[seed] = generate(dice{rand.New(rand.NewPCG(uint64(seed), 51))})
	}
	return programs
}

func TestRandomProgramsMatchLua51(t *testing.T) {
	skipUnderRace(t)
	compareWithReference(t, generated(randomProgram))
}

func TestRandomLibraryCallsMatchLua51(t *testing.T) {
	skipUnderRace(t)
	compareWithReference(t, generated(randomCalls))
}

func TestRandomTableUseMatchesLua51(t *testing.T) { compareWithReference(t, generated(randomTableUse)) }

func TestKnownPitfallsMatchLua51(t *testing.T) {
	files, err := filepath.Glob("testdata/lua51/*.lua")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		t.Run(filepath.Base(file), func(t *testing.T) { compareWithReference(t, []string{string(source)}) })
	}
}

// numbered repeats a format that takes the count so far as %[1]d.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestLargeProgramsMatchLua51(t *testing.T) {
	skipUnderRace(t)
	const sum = " local n = 0 for k, v in pairs(t) do n = n + v end print(#t, n, t.x, t[50], t[51])"
	compareWithReference(t, []string{
		"local t = {" + numbered(50, "%d,") + "x = 7, 51}" + sum,
		"local function f(n) return n, 1 end local t = {" + numbered(100, "f(%d),") + "x = f(7), [50] = 0, f(3)}" + sum,
		"local t = {" + numbered(65535, "%d,") + "}" + sum,
		"local a = 1 local t = {" + numbered(30000, "a + %d,") + "}" + sum,
		"local t = {" + numbered(3000, "k%[1]d = %[1]d,") + "}" + sum,
		"local a = 1 print(a" + numbered(4000, " + %d - a") + ")",
		"local a = 'x' print(a" + numbered(90, " .. %d .. a") + ")",
		"local a = false print(a" + strings.Repeat(" or a", 3000) + " or 5)",
		"local t = {} t.t = t function t:m() return self end print(t" + strings.Repeat(".t:m()", 2000) + " == t)",
		"for i = 1, 2000, 333 do if i == 0 then " + numbered(1500, "elseif i == %[1]d then print(%[1]d) ") + "else print('none') break end end",
		numbered(3000, "g%[1]d = %[1]d ") + "local n = 0 " + numbered(3000, "n = n + g%d ") + "print(n, ('x'):rep(2))",
		numbered(60, "local u%[1]d = %[1]d ") + "print((function() return 0" + numbered(60, " + u%d") + " end)())",
		numbered(190, "local v%[1]d = %[1]d ") + "print(v1 .. v190)",
		"local t = " + strings.Repeat("{", 190) + "tostring(1)" + strings.Repeat("}", 190) + " print(#t)",
		strings.Repeat("do ", 190) + "print(1)" + strings.Repeat(" end", 190),
	})
}

// dice makes the random choices of a generator.
type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// expand replaces each $ and letter of a template with what fill gives for the letter.
func expand(template string, fill func(letter byte) string) string {
	var text strings.Builder
	for {
		plain, rest, found := strings.Cut(template, "$")
		text.WriteString(plain)
		if !found {
			return text.String()
		}
		text.WriteString(fill(rest[0]))
		template = rest[1:]
	}
}
