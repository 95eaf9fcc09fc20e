package packtest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// expectKeys are the keys of a result in JSON, the list of its follow-ups' results, and "screens".
var expectKeys = []string{"ok", "code", "error", "output", "events", "follow_ups", "traceback", "type", "line", "screens"}

// An expectation is the "expect" field of an entry.
type expectation struct {
	fields  engine.Table // to match the result against
	anyOK   bool         // the request may be refused, so long as no script fails
	screens bool         // the players' screens must draw afterwards
}

// Lenient returns the "expect" of a request that may fare in any way but a [Fault].
func Lenient(screens bool) string {
	if screens {
		return `{"ok": "any", "screens": true}`
	}
	return `{"ok": "any"}`
}

func parseExpectation(text []byte) (expectation, error) {
	if text == nil {
		return expectation{fields: engine.NewObject(nil)}, nil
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
		if name := string(key.(engine.String)); !slices.Contains(expectKeys, name) {
			return expectation{}, fmt.Errorf(`"expect" has the key %.60q, which no result has%s`, name, suggest.Choices(name, expectKeys))
		}
	}
	screens, isFlag := fields.Field("screens").(engine.Bool)
	if !isFlag && fields.Field("screens") != nil {
		return expectation{}, fmt.Errorf(`in "expect", "screens" must be true or false, not %.60s`, engine.AppendJSON(nil, fields.Field("screens")))
	}
	return expectation{
		fields:  fields.With("screens", nil).AsObject(),
		anyOK:   fields.Field("ok") == engine.String("any"),
		screens: bool(screens),
	}, nil
}

func (e expectation) mentions(key string) bool { return e.fields.Field(key) != nil }

// judge returns what is wrong with a request's result and those of its follow-ups, or nil.
func (e expectation) judge(results []engine.Result) *Failure {
	own := results[0]
	if e.anyOK {
		e.fields = e.fields.With("ok", engine.Bool(own.OK()))
	}
	unexpected := e.unexpectedCrash(results)
	got, err := e.describe(results)
	if err != nil {
		return &Failure{Message: "the result cannot be compared: " + err.Error()}
	}
	m := expect.Match(e.fields, got)
	if m == nil {
		return unexpected.failure(own.Request)
	}
	failure := &Failure{Path: m.Path, Expected: engine.AppendJSON(nil, m.Want), Got: engine.AppendJSON(nil, m.Got)}
	failure.Message = fmt.Sprintf("%s: %s: expected %s, got %s", own.Request.Type(), m.Path, failure.Expected, failure.Got)
	if e.mentions("code") && !e.mentions("ok") && !own.OK() {
		failure.Message += ` (to expect a rejection, add "ok": false)`
	}
	if unexpected != nil {
		failure.Fault = unexpected.Key()
		return failure.causedBy(unexpected.Cause)
	}
	return failure.causedBy(own.Rejection)
}

// unexpectedCrash returns the first failure of a script that the expectation does not ask for in its place.
func (e expectation) unexpectedCrash(results []engine.Result) *Fault {
	for c := range crashes(results) {
		wanted := e.fields
		if c.result > 0 {
			wanted = entryOf(wanted, "follow_ups", c.result)
		}
		expected := cmp.Or(wanted.Field("code"), wanted.Field("error"), wanted.Field("traceback")) != nil
		switch {
		case c.event > 0:
			expected = entryOf(wanted, "events", c.event).Size() > 0
		case wanted.Field("ok") == engine.Bool(false) && (c.result > 0 || !e.anyOK):
			expected = true
		}
		if !expected {
			return &c.Fault
		}
	}
	return nil
}

// entryOf returns an empty table if there is no such entry.
func entryOf(table engine.Table, list string, index int) engine.Table {
	entries, _ := table.Field(list).(engine.Table)
	entry, _ := entries.Item(float64(index)).(engine.Table)
	return entry
}

// describe returns as much of the results as is matched.
func (e expectation) describe(results []engine.Result) (engine.Table, error) {
	if e.fields.With("ok", nil).Size() == 0 {
		return engine.Table{}.With("ok", engine.Bool(results[0].OK())), nil
	}
	if !e.mentions("follow_ups") {
		return resultTable(results[0])
	}
	return resultsTable(results)
}

// resultsTable is a request's result with those of its follow-ups.
func resultsTable(results []engine.Result) (engine.Table, error) {
	tables := make([]engine.Value, len(results))
	for i, result := range results {
		table, err := resultTable(result)
		if err != nil {
			return table, err
		}
		tables[i] = table
	}
	return tables[0].(engine.Table).With("follow_ups", engine.NewList(tables[1:]...)), nil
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
