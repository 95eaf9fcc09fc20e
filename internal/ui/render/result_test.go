package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// columns lays out results under rules that have the given request types.
func columns(t *testing.T, types ...string) *render.Results {
	t.Helper()
	var content engine.Content
	idle := engine.Hook{Pack: "mod", Run: func(*engine.Tx, engine.Call) (engine.Value, error) { return nil, nil }}
	content.Packs = []engine.PackDef{{Name: "mod"}}
	for _, name := range types {
		content.Requests = append(content.Requests, engine.RequestDef{Type: name, Handle: idle})
	}
	rules, err := engine.NewGameRules(content)
	require.NoError(t, err)
	return render.Style{}.Results(rules)
}

func TestColumnsHaveRoomForAPacksTypes(t *testing.T) {
	endless := strings.Repeat("x", 40)
	c := columns(t, "gather_berries", endless)
	failure := &engine.Rejection{Code: engine.ScriptError, Message: "oops", Traceback: "a.lua:1\n\ta.lua:2"}
	text := c.Append(nil, engine.Result{Request: engine.Custom{Name: endless}})
	text = c.AppendAgain(c.Append(text, engine.Result{Request: engine.Tick{}}), 2)
	text = c.Append(text, engine.Result{Request: engine.Custom{Name: "gather_berries"}, FollowUp: true, Rejection: failure})
	assert.Equal(t, `    0  `+endless+`  ok
    0  tick              time passed
                         and 2 more times
    0  + gather_berries  rejected (script_error): oops
                           a.lua:1
                           a.lua:2
`, string(text))
}

func TestColumnsWidenAndStayWide(t *testing.T) {
	c := columns(t)
	text := c.Append(nil, engine.Result{Request: engine.Custom{Name: "forgotten_é"}, Origin: engine.Origin{File: "day.jsonl", Line: 10}})
	text = c.AppendAgain(c.Append(text, engine.Result{Request: engine.Tick{}, Origin: engine.Origin{File: "b", Line: 1}}), 1)
	assert.Equal(t, `day.jsonl:10  forgotten_é  ok
         b:1  tick         time passed
                           and 1 more time
`, string(text))
}

func TestAnyOutputOfPlaceIsShown(t *testing.T) {
	for want, output := range map[string]engine.Value{
		"its ID is box": engine.Table{}.With("id", engine.String("box")),
		`{"id":3}`:      engine.Table{}.With("id", engine.Number(3)),
		`"box"`:         engine.String("box"),
		"[]":            engine.Table{},
		"ok":            nil,
	} {
		assert.Equal(t, "    0  place       "+want+"\n", string(columns(t).Append(nil, engine.Result{Request: engine.Place{}, Output: output})))
	}
}

func TestDamageNamesWhoeverAScriptBlames(t *testing.T) {
	for want, agent := range map[string]*engine.Agent{
		"bob lost 3 HP (blast, by ada); bob died (blast, by ada)": {By: "ada", Cause: "blast"},
		"bob lost 3 HP; bob died":                                 {By: "ada", Cause: "hit"},
	} {
		events := []engine.Event{{Name: engine.EventDamage, Target: "bob", Amount: 3, Agent: agent}, {Name: engine.EventDeath, Target: "bob", Agent: agent}}
		assert.Equal(t, want, render.Story(engine.Result{Request: engine.Custom{Name: "light"}, Events: events}))
	}
}
