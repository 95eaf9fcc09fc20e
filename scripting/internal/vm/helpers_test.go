package vm_test

import (
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// host records what scripts print, and gives them chosen random numbers.
type host struct {
	printed []string
	random  []float64
}

func (h *host) Print(_ string, _ int, text string) { h.printed = append(h.printed, text) }

func (h *host) Random() (float64, error) {
	if len(h.random) == 0 {
		return 0, errors.New("no chance here")
	}
	next := h.random[0]
	h.random = h.random[1:]
	return next, nil
}

// skipUnderRace skips a long test of one goroutine, which the race detector would make
// ten times longer and cannot learn from.
func skipUnderRace(t *testing.T) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("runs only without -race")
	}
}

func hookBudget() *vm.Budget { return &vm.Budget{Steps: 10_000_000, Memory: 64 << 20} }

// pack is a loaded and frozen file.
type pack struct {
	runtime *vm.Runtime
	result  lua.LValue
}

// load runs source as the file a.lua, and freezes what it made.
func load(source string, h vm.Host) (pack, error) {
	chunk, err := vm.Compile("a.lua", source)
	if err != nil {
		return pack{}, err
	}
	p := pack{runtime: vm.New()}
	globals := p.runtime.NewGlobals()
	err = p.runtime.Do(&vm.Budget{Steps: 50_000_000, Memory: 320 << 20}, h, func(t *vm.Thread) { p.result = t.Run(chunk, globals) })
	p.runtime.Freeze(globals, p.result)
	return p, err
}

func mustLoad(t testing.TB, source string) pack {
	t.Helper()
	p, err := load(source, &host{})
	require.NoError(t, err)
	return p
}

// call calls the function that the file returned.
func (p pack) call(budget *vm.Budget, args ...lua.LValue) (result lua.LValue, err error) {
	err = p.runtime.Do(budget, &host{}, func(t *vm.Thread) { result = t.Invoke(p.result, args...) })
	return result, err
}

// output runs source and returns what it printed.
func output(t *testing.T, source string) string {
	t.Helper()
	h := &host{}
	_, err := load(source, h)
	require.NoError(t, err)
	return strings.Join(h.printed, "\n")
}

func scriptError(t *testing.T, err error) *vm.Error {
	t.Helper()
	var failure *vm.Error
	require.ErrorAs(t, err, &failure)
	return failure
}
