package packtest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// resultKeys are what can be expected: the keys of a result in JSON, and the list of its follow-ups' results.
var resultKeys = []string{"ok", "code", "error", "output", "events", "follow_ups", "traceback", "type", "line"}

// An expectation is the "expect" field of an entry.
type expectation struct{ fields engine.Table }

func parseExpectation(text []byte) (expectation, error) {
	if text == nil {
		return expectation{engine.NewObject(nil)}, nil
	}
	value, err := engine.ParseJSON(text)
	if err != nil {
		return expectation{}, fmt.Errorf(`"expect": %w`, err)
	}
	fields, ok := value.(engine.Table)
	if !ok || fields.IsList() {
		return expectation{}, fmt.Errorf(`"expect" must be an object such as {"ok": false}, not %.60s`, engine.AppendJSON(nil, value))
	}
	for key := range fields.All() {
		if name := string(key.(engine.String)); !slices.Contains(resultKeys, name) {
			return expectation{}, fmt.Errorf(`"expect" has the key %.60q, which no result has%s`, name, suggest.Choices(name, resultKeys))
		}
	}
	return expectation{fields}, nil
}

func (e expectation) mentions(key string) bool { return e.fields.Field(key) != nil }

// judge returns what is wrong with a request's result and those of its follow-ups, or nil.
func (e expectation) judge(own engine.Result, followUps []engine.Result) *Failure {
	crashed, crash := firstCrash(own, followUps)
	got, err := e.describe(own, followUps)
	if err != nil {
		return &Failure{Message: "the result cannot be compared: " + err.Error()}
	}
	if m := expect.Match(e.fields, got); m != nil {
		want := engine.AppendJSON(nil, m.Want)
		came := engine.AppendJSON(nil, m.Got)
		failure := &Failure{Path: m.Path, Expected: want, Got: came}
		failure.Message = fmt.Sprintf("%s: %s: expected %s, got %s", own.Request.Type(), m.Path, want, came)
		if e.mentions("code") && !e.mentions("ok") && !own.OK() {
			failure.Message += ` (to expect a rejection, add "ok": false)`
		}
		return failure.causedBy(cmp.Or(own.Rejection, crash))
	}
	if crash != nil && !e.mentions("events") && !e.mentions("follow_ups") {
		return (&Failure{Message: own.Request.Type() + ": " + crashed}).causedBy(crash)
	}
	return nil
}

// describe returns a result as it is matched.
func (e expectation) describe(own engine.Result, followUps []engine.Result) (engine.Table, error) {
	if e.fields.Size() == 0 {
		return engine.Table{}.With("ok", engine.Bool(own.OK())), nil
	}
	got, err := resultTable(own)
	if err != nil || !e.mentions("follow_ups") {
		return got, err
	}
	list := make([]engine.Value, len(followUps))
	for i, followUp := range followUps {
		list[i], err = resultTable(followUp)
		if err != nil {
			return got, err
		}
	}
	return got.With("follow_ups", engine.NewList(list...)), nil
}

// resultTable is a result as run --json prints it, but that "events" is there even when empty.
func resultTable(result engine.Result) (engine.Table, error) {
	value, err := engine.ParseJSON(result.AppendJSON(nil))
	table, _ := value.(engine.Table)
	if len(result.Events) == 0 {
		table = table.With("events", engine.NewList())
	}
	return table, err
}

// firstCrash finds a script's failure that did not reject the request itself, and says where it was.
func firstCrash(own engine.Result, followUps []engine.Result) (where string, crash *engine.Rejection) {
	for _, result := range slices.Concat([]engine.Result{own}, followUps) {
		where = "a script failed"
		if result.FollowUp {
			where += " in the follow-up " + result.Request.Type()
			if code := result.Code(); code == engine.ScriptError || code == engine.ScriptLimit {
				return where, result.Rejection
			}
		}
		for _, event := range result.Events {
			if event.Failure != nil {
				return where + " and was passed over", event.Failure
			}
		}
	}
	return "", nil
}
