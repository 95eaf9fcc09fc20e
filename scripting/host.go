package scripting

import (
	"errors"
	"strings"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A host is the world outside a script that has no ctx: it can print, and no more.
type host struct{ loader *Loader }

func (h host) Print(file string, line int, text string) {
	h.loader.options.Log(LogEntry{file, line, strings.ReplaceAll(text, "\t", "  ")}) // a log would show a tab escaped
}

func (host) Random() (float64, error) {
	return 0, errors.New("math.random needs a world, so it works only in hooks that get ctx")
}

// A loadHost is the host of a pack's files while they load.
type loadHost struct {
	host
	pack *PackLoader
	test *testRun // nil unless the file is a test
}

// Random gives a test the same numbers on every run.
func (h *loadHost) Random() (float64, error) {
	if h.test == nil {
		return h.host.Random()
	}
	return h.test.random.Float64(), nil
}

// Loading makes it a [vm.LoadingHost].
func (*loadHost) Loading() {}

// loading returns the pack that is loading, and raises an error if none is.
func loading(t *vm.Thread, call string) *PackLoader {
	h, ok := t.Host().(*loadHost)
	if !ok {
		t.Raise("%s works only while the pack loads, not in a hook", call)
	}
	if h.test != nil {
		t.Raise("%s works only while the pack loads, not in a test", call)
	}
	return h.pack
}
