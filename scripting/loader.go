// Package scripting runs the Lua files of packs, and turns the functions that they define into the Go
// functions that the engine calls.
//
// A [Loader] opens each pack in turn. [PackLoader.Run] runs one file and returns its [Definition]s,
// which the caller checks and passes to engine.NewGameRules. Once the last pack is closed, every
// [Function] is safe for concurrent use.
//
// Scripts cannot reach files, the clock or the process, cannot keep state of their own between calls,
// and run under budgets that are counted, never timed. The language is described in docs/lua.md.
package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// What loading one pack may spend.
const (
	loadSteps  = 30_000_000
	loadMemory = 128 << 20

	// After a file passes a limit the budget is renewed, so that the other files' mistakes are found
	// too, but only this often.
	loadRenewals = 2
)

// A LogEntry is one call of print.
type LogEntry struct {
	File string // the pack's name, a slash, and the path within the pack
	Line int
	Text string
}

// A Loader loads one set of packs. Only one goroutine may use it.
type Loader struct {
	runtime *vm.Runtime
	log     func(LogEntry)
}

// NewLoader returns a loader whose scripts print to log, at load time and later. Log may be nil; it
// is called from whichever goroutine runs the script.
func NewLoader(log func(LogEntry)) *Loader {
	if log == nil {
		log = func(LogEntry) {}
	}
	return &Loader{runtime: vm.New(), log: log}
}

// A Pack is the Lua side of a pack.
type Pack struct {
	Name  string
	Files map[string]string // UTF-8 source by path within the pack, such as "effects/poison.lua"
}

// A PackLoader runs the files of one pack, which share their globals.
type PackLoader struct {
	loader  *Loader
	pack    Pack
	globals *lua.LTable

	budget    vm.Budget
	limitsHit int
	defined   []Definition // by the file that is running
	kept      []lua.LValue // what Go holds on to, and so must be frozen
}

// Open starts to load a pack. The one before it must have been closed.
func (l *Loader) Open(pack Pack) *PackLoader {
	p := &PackLoader{loader: l, pack: pack, globals: l.runtime.NewGlobals(), budget: vm.Budget{Steps: loadSteps, Memory: loadMemory}}
	p.globals.RawSetString("sandbox", p.sandboxTable())
	return p
}

// Run runs one of the pack's files, and returns what it defined. If it fails, the error is an
// [*Error], and the definitions are those made before it.
func (p *PackLoader) Run(path string) ([]Definition, error) {
	chunk, err := vm.Compile(p.pack.Name+"/"+path, p.pack.Files[path])
	if err == nil && p.limitsHit <= loadRenewals {
		err = p.loader.runtime.Do(&p.budget, &loadHost{host{p.loader}, p}, func(t *vm.Thread) { t.Run(chunk, p.globals) })
	}
	defined := p.defined
	p.defined = nil
	if err == nil {
		return defined, nil
	}
	failure := newError(err)
	if failure.Limit {
		p.limitsHit++
		p.budget = vm.Budget{Steps: loadSteps, Memory: loadMemory}
	}
	return defined, failure
}

// Close makes all that the pack's files left behind read-only.
func (p *PackLoader) Close() {
	p.loader.runtime.Freeze(append(p.kept, p.globals)...)
	p.kept = nil
}
