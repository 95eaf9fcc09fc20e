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

// parseEvent takes an event for the engine's if it has only fields that the engine's have, and otherwise for a script's.
func parseEvent(t engine.Table) engine.Event {
	own := engine.Event{Name: take(&t, "event")}
	scripts := engine.Event{Name: own.Name, Data: t}
	if own.Name == engine.EventScriptFailed {
		own.Failure = takeRejection(&t)
	}
	own.Actor = take(&t, "actor")
	own.Target = take(&t, "target")
	own.Item = take(&t, "item")
	own.Effect = take(&t, "effect")
	own.Amount = takeAmount(&t)
	own.At = takePosition(&t)
	switch own.Name {
	case engine.EventDamage, engine.EventDeath:
		agent := engine.Agent{By: take(&t, "by"), Cause: take(&t, "cause")}
		if agent != (engine.Agent{}) {
			own.Agent = &agent
		}
	case engine.EventSaid:
		own.Data = own.Data.With("text", t.Field("text")).With("to", t.Field("to"))
		t = t.With("text", nil).With("to", nil)
	}
	if t.Size() == 0 && (own.Actor != "" || own.Target != "" || own.Failure != nil) {
		return own
	}
	return scripts
}

func takeAmount(t *engine.Table) int {
	amount, _ := t.Field("amount").(engine.Number)
	if amount == 0 || amount != engine.Number(int(amount)) {
		return 0
	}
	*t = t.With("amount", nil)
	return int(amount)
}

func takePosition(t *engine.Table) (at engine.Optional[engine.Position]) {
	pair, _ := t.Field("at").(engine.Table)
	x, hasX := pair.Get(engine.Number(1)).(engine.Number)
	y, hasY := pair.Get(engine.Number(2)).(engine.Number)
	if !hasX || !hasY || pair.Size() != 2 {
		return at
	}
	*t = t.With("at", nil)
	return engine.Some(engine.Position{X: float64(x), Y: float64(y)})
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
