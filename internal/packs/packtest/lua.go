package packtest

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// readLua returns the text of a test in Lua, which compiles unless there are problems.
func readLua(set *loader.Set, source *loader.Source, file string) (string, diag.Problems) {
	text, problems := source.ReadText(file)
	if len(problems) > 0 {
		return "", problems
	}
	mistake, found := errors.AsType[*scripting.Error](set.Lua(source).CheckTest(file, text))
	if found {
		problems.Errorf(diag.Pos{File: source.Path(file), Line: mistake.Line}, "%s", mistake.Message)
	}
	return text, problems
}

func (s Suite) runLua(file string, outcome *Outcome) diag.Problems {
	text, problems := readLua(s.Packs, s.Source, file)
	if len(problems) > 0 {
		return problems
	}
	if strings.TrimSpace(text) == "" {
		outcome.Failures = []Failure{{Line: 1, Message: "the test is empty"}}
	}
	for _, failed := range s.Packs.Lua(s.Source).RunTest(file, text, luaWorld{s.newRunner(outcome)}) {
		failure := describeCause(failed.Cause, s.Source.Name+"/"+file)
		failure.Line = max(failed.Line, 1)
		failure.Case = failed.Case
		outcome.Failures = append(outcome.Failures, failure)
	}
	return nil
}

// describeCause takes the name that scripts know the test's file by.
func describeCause(cause error, file string) Failure {
	if judged, ok := errors.AsType[judgedError](cause); ok {
		return judged.failure
	}
	mistake, inLua := errors.AsType[*scripting.Error](cause)
	switch {
	case !inLua:
		return Failure{Message: cause.Error()}
	case mistake.File == file:
		return Failure{Message: mistake.Message}
	}
	failure := Failure{Message: "a script failed", Code: engine.ScriptError, Error: mistake.Error(), Traceback: mistake.Traceback}
	if mistake.Limit {
		failure.Code = engine.ScriptLimit
	}
	return failure
}

// A judgedError carries a request's failure out of Lua.
type judgedError struct{ failure Failure }

func (e judgedError) Error() string { return e.failure.Message }

// luaWorld judges what a test in Lua sends just as the entries of a batch are.
type luaWorld struct{ *runner }

func (w luaWorld) Fresh() scripting.TestWorld { return luaWorld{w.suite.newRunner(w.outcome)} }

func (w luaWorld) Send(request engine.Table) (engine.Table, error) {
	if wanted, given := request.Field("expect").(engine.Table); given && wanted.Size() == 0 {
		request = request.With("expect", nil) // JSON would take it for a list
	}
	envelope, err := engine.EnvelopeOf(request)
	if err != nil {
		return engine.Table{}, err
	}
	opened, err := w.world.Rules().OpenEnvelope(envelope)
	if err != nil {
		return engine.Table{}, err
	}
	w.play(batch.NewEntry(envelope, opened, 1))
	err = w.verdict()
	if err != nil || len(w.latest) == 0 {
		return engine.Table{}, err
	}
	return resultsTable(w.latest)
}

// Run leaves a failure of the hook itself to its caller.
func (w luaWorld) Run(hook engine.Hook) error {
	own := &step{want: expectation{fields: engine.NewObject(nil)}}
	w.open = append(w.open, attempt{step: own})
	w.world = w.world.SubmitHook(engine.Origin{Line: len(w.open)}, hook, w.collect)
	own.Request = w.open[len(w.open)-1].results[0].Request
	return w.verdict()
}

// verdict closes what is open, since the test goes on with its result.
func (w luaWorld) verdict() error {
	w.judge()
	failures := w.failures
	w.failures = nil
	if len(failures) == 0 {
		return nil
	}
	return judgedError{failures[0]}
}

// Compare is stricter than a request's "expect": each value must hold all that the other has.
func (luaWorld) Compare(got, want engine.Value) error {
	m := expect.Within(want, got)
	if surplus := expect.Within(got, want); m == nil && surplus != nil {
		m = &expect.Mismatch{Path: surplus.Path, Want: surplus.Got, Got: surplus.Want}
	}
	if m == nil {
		return nil
	}
	difference := fmt.Sprintf("expected %s, got %s", engine.AppendJSON(nil, m.Want), engine.AppendJSON(nil, m.Got))
	if m.Path != "" {
		difference = listIndex.ReplaceAllStringFunc(m.Path, fromOne) + ": " + difference
	}
	return errors.New(difference)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// fromOne counts an index of a path as Lua does.
func fromOne(index string) string {
	n, _ := strconv.Atoi(strings.Trim(index, "[]")) // listIndex matched it
	return fmt.Sprintf("[%d]", n+1)
}
