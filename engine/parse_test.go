package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestParseErrors(t *testing.T) {
	for _, c := range []struct{ text, message, from string }{
		{`[]`, "must be an object", `[]`},
		{`{"type":"tick"}x`, "", `x`},
		{`{"typ":"tick"}`, `is "typ" a misspelling?`, `{`},
		{`{"type":7}`, `"type" must be a string`, `7`},
		{`{"type":"tik"}`, `did you mean "tick"?`, `"tik"`},
		{`{"type":"leave"}`, `leave: the field "actor" is missing`, `{`},
		{`{"type":"leave","actr":"a"}`, `unknown field "actr" (did you mean "actor"?)`, `"actr"`},
		{`{"type":"leave","actor":"a","ACTOR":"b"}`, `"actor" is repeated`, `"ACTOR"`},
		{`{"type":"leave","actor":null}`, `must be a string`, `null`},
		{`{"type":"inspect","at":[1,2,3]}`, `but it has 3`, `[1`},
		{`{"type":"inspect","at":[1,"2"]}`, `list of two numbers`, `"2"`},
		{`{"type":"join","actor":"a","hp":1.5}`, `whole number`, `1.5`},
		{`{"type":"join","actor":"a","hp":1.0000000000000000001}`, `whole number`, `1.0`},
		{`{"type":"join","actor":"a","cursor":{"count":1}}`, `"item" is missing`, `{"count"`},
		{`{"type":"add_effect","target":"a","effect":"b","duration":"3"}`, `without quotes`, `"3"`},
		{strings.Repeat("[", 65) + strings.Repeat("]", 65), "64", "[]"},
	} {
		_, err := rules.ParseRequest([]byte(c.text))
		var failure *engine.ParseError
		require.ErrorAs(t, err, &failure, c.text)
		assert.Contains(t, failure.Message, c.message, c.text)
		assert.Equal(t, strings.Index(c.text, c.from), failure.Offset, c.text)
	}
}

func TestParseForgivesCaseButKeepsIDs(t *testing.T) {
	for text, want := range map[string]engine.Request{
		`{"TYPE":"Loot","Actor":"Ada","container":"Box","INDEX":3.0}`:             engine.Loot{Actor: "Ada", Container: "Box", Index: 3},
		`{"duration":"Till_Death","effect":"E","target":"z","type":"ADD_EFFECT"}`: engine.AddEffect{Target: "z", Effect: "E", Duration: engine.TillDeath},
		`{"t\u0079pe":"join","actor":"a","cursor":{"Item":"gem","COUNT":2e1}}`:    engine.Join{Actor: "a", Cursor: engine.Some(engine.StackOf("gem", 20))},
	} {
		assert.Equal(t, want, parse(text))
	}
}

func TestEnvelopeFields(t *testing.T) {
	repeat, expect := &engine.EnvelopeField{Name: "repeat"}, &engine.EnvelopeField{Name: "expect", JSON: []byte("stale")}
	assert.Equal(t, engine.Tick{}, must(rules.ParseRequest([]byte(`{"type":"tick","Repeat":3}`), repeat, expect)))
	assert.Equal(t, "3", string(repeat.JSON))
	assert.Nil(t, expect.JSON)
}
