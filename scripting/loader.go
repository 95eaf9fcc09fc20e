// Package scripting runs the Lua files of packs, and turns the functions that they define into the Go
// functions that the engine calls.
//
// A [Loader] opens each pack in turn. [PackLoader.Run] runs one file and returns its [Definition]s,
// which the caller checks and passes to engine.NewGameRules. After [Loader.Finish], every [Function]
// is safe for concurrent use.
//
// Scripts cannot reach files, the clock or the process, cannot keep state of their own between calls,
// and run under budgets that are counted, never timed. What they can call is described in
// docs/scripting.md, and the language in docs/lua.md.
package scripting

import (
	"iter"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// After a file passes a limit, its pack's budget is renewed so that the other files' mistakes are
// found too, but only this often.
const loadRenewals = 2

// A LogEntry is one call of print.
type LogEntry struct {
	File string // the pack's name, a slash, and the path within the pack
	Line int
	Text string
}

// Options configure a [Loader]. Each may be left out.
type Options struct {
	// Log receives what scripts print, at load time and later, from whichever goroutine runs them.
	Log func(LogEntry)
	// Budget is what loading each pack may spend. The default is that of engine.LoadBudget.
	Budget engine.Budget
	// Rules returns what sandbox.rules shows: a table of sections, each a table of definitions by ID.
	// It is asked before each file runs, and at the end. A definition is also found under its "aliases".
	Rules func() engine.Table
	// Gate holds back the scripts that allocate much, at load time and later.
	Gate Gate
	// Packs names all the packs that are going to load, for sandbox.has.
	Packs []string
	// Coverage counts what the scripts run. With it, only one goroutine may use the loader's functions.
	Coverage *Coverage
}

// A Gate shares a machine's memory among the scripts that run at once. Most allocate little, and never meet it.
//
// A gate's error must not become a result, since another machine would give a different one. So the call
// that was running the script panics, with an error that wraps it. No world has changed then.
type Gate interface {
	// Enter waits until a script may allocate at least need bytes. It returns how many it may, which is at
	// most want. Leave gets that number back.
	Enter(need, want int64) (allowed int64, err error)
	Leave(allowed int64)
	// Check is asked now and then, as small scripts add up, whether they may go on.
	Check() error
}

// A Loader loads one set of packs. Until Finish, only one goroutine may use it.
type Loader struct {
	options Options
	runtime *vm.Runtime
	packs   map[string]*PackLoader
	rules   rulesMirror
	meters  []*meter
	dialogs []string // as "pack:id"
}

// NewLoader returns a loader with no packs.
func NewLoader(options Options) *Loader {
	if options.Log == nil {
		options.Log = func(LogEntry) {}
	}
	if options.Budget == (engine.Budget{}) {
		options.Budget = engine.LoadBudget(engine.Table{})
	}
	l := &Loader{options: options, runtime: vm.New(), packs: map[string]*PackLoader{}}
	l.runtime.Gate = options.Gate
	if options.Coverage != nil {
		l.runtime.Coverage = &options.Coverage.counts
	}
	l.rules.init(l.runtime)
	return l
}

// Finish ends the loading, once the last pack is closed.
func (l *Loader) Finish() { l.refreshRules() }

// A Pack is the Lua side of a pack.
type Pack struct {
	Name  string
	Files map[string]string       // UTF-8 source by path within the pack, such as "lib/dice.lua"
	Uses  []string                // the packs whose modules it may require
	Data  map[string]engine.Table // what sandbox.data returns

	Unreadable map[string]*Error // why each module that is missing from Files could not be read, by path
}

// A PackLoader runs the files of one pack, which share their globals.
type PackLoader struct {
	loader  *Loader
	pack    Pack
	globals *lua.LTable
	modules map[string]lua.LValue // by path; nil while one is running
	chunks  map[string]*vm.Chunk  // of the modules that failed, which may be required again
	closed  bool

	packageTable *lua.LTable // nil unless the pack's source asks for it
	finals       []Function  // of sandbox.finally, which have yet to run
	held         *vm.Hold    // what those may still change

	budget    vm.Budget
	meter     *meter
	limitsHit int
	defined   []Definition // by the file that is running
	kept      []lua.LValue // what Go holds on to, and so must be frozen
}

// Open starts to load a pack. The one before it must have been closed.
func (l *Loader) Open(pack Pack) *PackLoader {
	p := &PackLoader{loader: l, pack: pack, globals: l.runtime.NewGlobals(), modules: map[string]lua.LValue{}, budget: vm.Budget(l.options.Budget)}
	p.chunks = map[string]*vm.Chunk{}
	p.meter, l.packs[pack.Name] = p.newMeter("loading"), p
	p.globals.RawSetString("sandbox", p.sandboxTable())
	p.globals.RawSetString("require", vm.NewFunction("require", p.require))
	if pack.mentions(packageFields...) {
		p.addPackageTable()
	}
	l.rules.wanted = l.rules.wanted || pack.mentions("rules")
	return p
}

// mentions reports whether any of the words is in the pack's Lua.
func (p Pack) mentions(words ...string) bool {
	for path, source := range p.Files {
		inSource := func(word string) bool { return strings.Contains(source, word) }
		if strings.HasSuffix(strings.ToLower(path), ".lua") && slices.ContainsFunc(words, inSource) {
			return true
		}
	}
	return false
}

// Run runs one of the pack's files, and returns what it defined. If it fails, the error is an
// [*Error], and the definitions are those made before it.
func (p *PackLoader) Run(path string) ([]Definition, error) {
	chunk, err := p.compile(path)
	if err != nil {
		return nil, newError(err)
	}
	return p.run(func(t *vm.Thread) { t.Run(chunk, p.globals) })
}

// RunFinally runs the functions that the pack gave to sandbox.finally, and yields for each what Run would
// return. Call it once every pack is closed, and before [Loader.Finish].
func (p *PackLoader) RunFinally() iter.Seq2[[]Definition, error] {
	return func(yield func([]Definition, error) bool) {
		if p.held == nil {
			return
		}
		p.closed = false
		p.held.Lift(func() {
			for i := 0; i < len(p.finals); i++ { // one may add another
				if !yield(p.run(func(t *vm.Thread) { t.Invoke(p.finals[i].fn) })) {
					break
				}
			}
		})
		p.held = nil
		p.finals = nil
		p.Close()
	}
}

func (p *PackLoader) run(body func(*vm.Thread)) ([]Definition, error) {
	var err error
	if p.limitsHit <= loadRenewals {
		p.loader.refreshRules()
		granted := p.budget
		err = p.loader.runtime.Do(&p.budget, &loadHost{host: host{p.loader}, pack: p}, body)
		p.meter.record(granted, p.budget)
	}
	defined := p.defined
	p.defined = nil
	if err == nil {
		return defined, nil
	}
	failure := newError(err)
	if failure.Limit {
		p.limitsHit++
		p.budget = vm.Budget(p.loader.options.Budget)
	}
	return defined, failure
}

// Check compiles a module that nobody has required, to find its syntax errors. The error is an [*Error].
func (p *PackLoader) Check(path string) error {
	if _, required := p.modules[path]; !required {
		if _, err := p.compile(path); err != nil {
			return newError(err)
		}
	}
	return nil
}

func (p *PackLoader) compile(path string) (*vm.Chunk, error) {
	if chunk := p.chunks[path]; chunk != nil {
		return chunk, nil
	}
	chunk, err := vm.Compile(p.pack.Name+"/"+path, p.pack.Files[path])
	if coverage := p.loader.runtime.Coverage; coverage != nil && err == nil {
		coverage.Add(chunk)
	}
	return chunk, err
}

// Close makes all that the pack's files left behind read-only, to all but its own sandbox.finally.
func (p *PackLoader) Close() {
	p.kept = append(p.kept, p.globals)
	if p.packageTable != nil {
		p.kept = append(p.kept, p.packageTable)
	}
	if len(p.finals) > 0 {
		p.held = p.loader.runtime.Hold(p.kept...)
	} else {
		p.loader.runtime.Freeze(p.kept...)
	}
	p.kept, p.closed = nil, true
}
