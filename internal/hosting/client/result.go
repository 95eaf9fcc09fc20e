package client

import (
	"errors"
	"sync"

	"github.com/sandboxctl/sandboxctl/engine"
)

// BareRules know the built-in requests and nothing else.
var BareRules = sync.OnceValue(func() *engine.GameRules {
	rules, _ := engine.NewGameRules(engine.Content{}) // no content has no mistakes
	return rules
})

// parseResult undoes [engine.Result.AppendJSON]. Of the request it has only the type.
func parseResult(text []byte) (engine.Result, error) {
	value, err := engine.ParseJSON(text)
	t, isObject := value.(engine.Table)
	if err != nil || !isObject {
		return engine.Result{}, errors.Join(errors.New("a result is no JSON object"), err)
	}
	line, _ := t.Field("line").(engine.Number)
	result := engine.Result{
		Request: engine.Custom{Name: take(&t, "type")}, Origin: engine.Origin{Line: int(line)},
		FollowUp: t.Field("follow_up") == engine.Bool(true), Rejection: takeRejection(&t), Output: t.Field("output"),
	}
	events, _ := t.Field("events").(engine.Table)
	for _, event := range events.All() {
		fields, _ := event.(engine.Table)
		result.Events = append(result.Events, parseEvent(fields))
	}
	return result, nil
}

func parseEvent(t engine.Table) engine.Event {
	e := engine.Event{Name: take(&t, "event")}
	e.Data = t
	if e.Name == engine.EventScriptFailed {
		e.Failure = takeRejection(&t)
	}
	own := engine.Event{Name: e.Name, Failure: e.Failure, Actor: take(&t, "actor"), Target: take(&t, "target"), Item: take(&t, "item"), Effect: take(&t, "effect")}
	if amount, ok := t.Field("amount").(engine.Number); ok && amount != 0 && amount == engine.Number(int(amount)) {
		own.Amount = int(amount)
		t = t.With("amount", nil)
	}
	if t.Size() == 0 && (own.Actor != "" || own.Target != "" || own.Failure != nil) {
		return own
	}
	return engine.Event{Name: e.Name, Data: e.Data} // a script's
}

// take removes a field that is text.
func take(t *engine.Table, name string) string {
	text, _ := t.Field(name).(engine.String)
	if text != "" {
		*t = t.With(name, nil)
	}
	return string(text)
}

func takeRejection(t *engine.Table) *engine.Rejection {
	if t.Field("code") == nil {
		return nil
	}
	return &engine.Rejection{Code: engine.Code(take(t, "code")), Message: take(t, "error"), Traceback: take(t, "traceback")}
}
