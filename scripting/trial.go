package scripting

import (
	"errors"
	"maps"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// sendSteps is a test's price for a request, so that a loop that sends for ever ends too.
const sendSteps = 50

// A TestWorld is the world that a test in Lua plays in. An error from it fails the test, even inside pcall.
type TestWorld interface {
	// Send handles a request that is written as in a batch, and returns its result.
	Send(request engine.Table) (engine.Table, error)
	// Run runs a hook in place of a request's handler.
	Run(hook engine.Hook) error
	// Fresh returns another world, as this one was at the start.
	Fresh() TestWorld
	// Compare returns the first difference between what a test got and what it wants, or nil.
	Compare(got, want engine.Value) error
}

// A TestFailure is a case of a test that failed.
type TestFailure struct {
	Case  string // empty for the file's top level
	Line  int    // in the test's own file
	Cause error  // an [*Error], or one from the [TestWorld]
}

// A testRun is the running of one test's file.
type testRun struct {
	pack     *PackLoader
	file     string
	world    TestWorld
	random   *rand.Rand
	name     string // of the case that is running
	line     int    // of the latest call of a function of the table "test"
	failures []TestFailure
}

// CheckTest compiles a test, to find its syntax errors. The error is an [*Error].
func (p *PackLoader) CheckTest(path, source string) error {
	_, err := vm.Compile(p.pack.Name+"/"+path, source)
	if err != nil {
		return newError(err)
	}
	return nil
}

// RunTest runs a test of the pack, after [Loader.Finish] and while no other goroutine uses the loader. The test
// sees the pack's globals and may require any of its modules, but it leaves nothing behind. See docs/testing.md.
func (p *PackLoader) RunTest(path, source string, world TestWorld) []TestFailure {
	r := &testRun{pack: p, file: p.pack.Name + "/" + path}
	chunk, err := vm.Compile(r.file, source)
	if err != nil {
		r.fail(err)
		return r.failures
	}
	for _, pack := range p.loader.packs {
		loaded := pack.modules
		pack.modules = maps.Clone(loaded)
		defer func() { pack.modules = loaded }()
	}
	r.runCase("", world, func(t *vm.Thread) { t.Run(chunk, r.globals(t)) })
	return r.failures
}

func (r *testRun) globals(t *vm.Thread) *lua.LTable {
	functions := emptyTable()
	add := func(name string, f vm.Func) {
		functions.RawSetString(name, vm.NewFunction(name, func(t *vm.Thread) int {
			r.line = t.LineIn(r.file)
			return f(t)
		}))
	}
	add("case", r.addCase)
	add("send", r.send)
	add("call", r.call)
	add("equal", r.equal)
	globals := emptyTable()
	t.Each(r.pack.globals, func(name, value lua.LValue) { t.SetField(globals, name, value) })
	t.SetField(globals, lua.LString("test"), functions)
	t.SetField(globals, lua.LString("_G"), globals)
	return globals
}

// runCase runs some of the test in a world, with the budget for loading.
func (r *testRun) runCase(name string, world TestWorld, body func(*vm.Thread)) {
	outer := *r
	r.name = name
	r.world = world
	r.random = rand.New(rand.NewPCG(1, 1)) // the same numbers are wanted on every run
	loader := r.pack.loader
	budget := vm.Budget(loader.options.Budget)
	err := loader.runtime.Do(&budget, &loadHost{host: host{loader}, pack: r.pack, test: r}, body)
	if err != nil {
		r.fail(err)
	}
	outer.failures = r.failures
	*r = outer
}

func (r *testRun) fail(err error) {
	failure := TestFailure{Case: r.name, Line: r.line, Cause: err}
	if mistake, inLua := errors.AsType[*vm.Error](err); inLua {
		failure.Cause = newError(err)
		failure.Line = mistake.LineIn(r.file)
	}
	r.failures = append(r.failures, failure)
}

// addCase is test.case.
func (r *testRun) addCase(t *vm.Thread) int {
	name := checkText(t, 1)
	fn := t.CheckFunction(2)
	if name == "" || r.name != "" {
		t.Raise("a case needs a name, and cannot be inside another case")
	}
	t.Charge(100*sendSteps, 0)
	r.runCase(name, r.worldFor(t).Fresh(), func(t *vm.Thread) { t.Invoke(fn) })
	return 0
}

// worldFor refuses the function of test.call, during which the world is in the middle of a request.
func (r *testRun) worldFor(t *vm.Thread) TestWorld {
	if _, inHook := t.Host().(*context); inHook {
		t.Raise("inside test.call, use ctx; a request goes to ctx.enqueue")
	}
	return r.world
}

// send is test.send.
func (r *testRun) send(t *vm.Thread) int {
	t.Charge(sendSteps, 0)
	if t.GetTop() > 1 {
		t.Raise("test.send takes one request; what it should give goes in its field expect")
	}
	request, _ := toValue(t, "the request", t.CheckTable(1)).(engine.Table)
	result, err := r.worldFor(t).Send(request)
	if err != nil {
		t.Abort(err)
	}
	return t.Return(toPlain(t, result))
}

// equal is test.equal.
func (r *testRun) equal(t *vm.Thread) int {
	err := r.world.Compare(toValue(t, "what the test got", t.Get(1)), toValue(t, "what the test wants", t.Get(2)))
	if err != nil && t.Get(3) != lua.LNil {
		t.Raise("%s: %v", t.Text(t.Get(3)), err)
	}
	if err != nil {
		t.Raise("%v", err)
	}
	return 0
}

// call is test.call. A mistake or a refusal in its function is an error of the test's own, which pcall can catch.
func (r *testRun) call(t *vm.Thread) int {
	t.Charge(sendSteps, 0)
	f := Function{File: r.file, Line: r.line, fn: t.CheckFunction(1), pack: r.pack}
	var args []lua.LValue
	for i := 2; i <= t.GetTop(); i++ {
		args = append(args, t.Get(i))
	}
	var results engine.Value
	var failed error
	err := r.worldFor(t).Run(engine.Hook{Pack: r.pack.pack.Name, Run: func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		results, failed = f.runEscaping(tx, args)
		return nil, failed
	}})
	switch mistake, inLua := errors.AsType[*vm.Error](failed); {
	case inLua:
		t.Rethrow(mistake)
	case failed != nil:
		t.Raise("refused: %v", failed)
	case err != nil:
		t.Abort(err)
	}
	values := unpackValues(results)
	for _, value := range values {
		t.Push(toPlain(t, value))
	}
	return len(values)
}

// runEscaping runs a function that can keep what it is given, so nothing of the call is used again.
func (f *Function) runEscaping(tx *engine.Tx, args []lua.LValue) (results engine.Value, err error) {
	c := &context{spares: new(spares), escaping: true}
	c.begin(f, tx)
	c.loans.noticed = len(tx.Notices())
	tx.SetSession(c)
	err = c.loader.runtime.Do((*vm.Budget)(tx.Budget()), c, func(t *vm.Thread) {
		c.thread = t
		c.handle = t.NewVirtual(c)
		results = packValues(t, "a result", t.InvokeAll(f.fn, append([]lua.LValue{c.handle}, args...)...))
		c.finish()
	})
	return results, err
}
