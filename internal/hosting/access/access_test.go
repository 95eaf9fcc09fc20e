package access_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

var (
	ada      = access.Caller{Player: "ada"}
	operator = access.Caller{Operator: true}
)

func newRules(t testing.TB) *engine.GameRules {
	handle := engine.Hook{Run: func(*engine.Tx, engine.Call) (engine.Value, error) { return nil, nil }}
	rules, err := engine.NewGameRules(engine.Content{
		Items: []engine.ItemDef{{ID: "gem", Kind: engine.KindMaterial}, {ID: "crate", Kind: engine.KindChest, Capacity: 2}},
		Requests: []engine.RequestDef{
			{Type: "wave", Handle: handle},
			{Type: "Ban", Handle: handle, Operator: true},
			{Type: "bow", Handle: handle, Fields: engine.Some([]engine.FieldDef{{Name: "depth", Type: "integer", Optional: true}})},
		},
	})
	require.NoError(t, err)
	return rules
}

func authorize(caller access.Caller, rules *engine.GameRules, text string) (request engine.Request, logged string, err error) {
	var envelope engine.Envelope
	if err := json.Unmarshal([]byte(text), &envelope, rawjson.AllowRepeats); err != nil {
		return nil, "", err
	}
	request, err = caller.Authorize(rules, &envelope)
	return request, string(envelope.AppendRequest(nil)), err
}

func TestAPlayerActsAsThemselves(t *testing.T) {
	for text, want := range map[string]string{
		`{"type": "join"}`:                     `{"type":"join","actor":"ada"}`,
		`{"TYPE": "Leave", "Actor": "ada"}`:    `{"TYPE":"Leave","Actor":"ada"}`,
		`{"type": "wave", "request_id": 1}`:    `{"type":"wave","actor":"ada"}`,
		`{"type": "bow", "depth": 2}`:          `{"type":"bow","depth":2,"actor":"ada"}`,
		`{"type": "inspect", "view": "ada"}`:   `{"type":"inspect","view":"ada"}`,
		`{"type": "inspect", "target": "bob"}`: `{"type":"inspect","target":"bob"}`,
	} {
		_, logged, err := authorize(ada, newRules(t), text)
		require.NoError(t, err, text)
		assert.Equal(t, want, logged)
	}
}

var forbidden = map[string]string{
	`{"type": "tick"}`:                        "tick is for the operator",
	`{"type": "SPAWN"}`:                       "SPAWN is for the operator",
	`{"type": "die", "target": "bob"}`:        "die is for the operator",
	`{"type": "enchant"}`:                     "enchant is for the operator",
	`{"type": "add_effect"}`:                  "add_effect is for the operator",
	`{"type": "ban"}`:                         "ban is for the operator",
	`{"type": "leave", "actor": "bob"}`:       "you are ada",
	`{"type": "leave", "\u0041ctor": "bob"}`:  "you are ada",
	`{"type": "wave", "actor": ""}`:           "you are ada",
	`{"type": "join", "hp": 3}`:               `the field "hp" of join`,
	`{"type": "join", "inventory": []}`:       `the field "inventory" of join`,
	`{"type": "inspect", "data": "base"}`:     `the field "data" of inspect`,
	`{"type": "inspect", "view": "bob"}`:      "only their own view",
	`{"type": "wave", "type": "ban", "a": 1}`: "ban is for the operator",
}

func TestWhatAPlayerMayNotSend(t *testing.T) {
	for text, want := range forbidden {
		_, _, err := authorize(ada, newRules(t), text)
		assert.ErrorAs(t, err, new(*access.Forbidden), text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestTheOperatorSendsAnythingAsItIs(t *testing.T) {
	request, _, err := authorize(operator, newRules(t), `{"type": "join", "actor": "bob", "hp": 3}`)
	require.NoError(t, err)
	assert.Equal(t, engine.Join{Actor: "bob", HP: engine.Some(3)}, request)
	_, _, err = authorize(access.Caller{Operator: true, Player: "ada"}, newRules(t), `{"type": "leave"}`)
	assert.ErrorContains(t, err, `"actor" is missing`)
}

// FuzzAuthorize checks that whatever passes is the player's own, and is logged as it ran.
func FuzzAuthorize(f *testing.F) {
	for text := range forbidden {
		f.Add(text)
	}
	f.Add(`{"type": "wave", "actor": ["bob"]}`)
	f.Add(`{"type": "ban", "type": "wave"}`)
	f.Add(`{"type": "wave", "actor": "bob", "ACTOR": "ada"}`)
	f.Add(`{"type": "move", "at": [1, 2], "repeat": 2, "expect": {}}`)
	rules := newRules(f)
	f.Fuzz(func(t *testing.T, text string) {
		request, logged, err := authorize(ada, rules, text)
		if err != nil {
			return
		}
		def, known := rules.DescribeRequest(request.Type())
		require.True(t, known && !def.Operator)
		for key, value := range engine.RequestTable(request).All() {
			if strings.EqualFold(string(key.(engine.String)), "actor") {
				require.Equal(t, engine.String("ada"), value)
			}
		}
		replayed, err := rules.ParseRequest([]byte(logged))
		require.NoError(t, err)
		require.Equal(t, engine.RequestTable(request).String(), engine.RequestTable(replayed).String())
	})
}

func TestCheckPlayer(t *testing.T) {
	assert.NoError(t, access.CheckPlayer("Åsa the 2nd"))
	for _, id := range []string{"", "a\nb", "\xff", strings.Repeat("x", 257)} {
		assert.Error(t, access.CheckPlayer(id), "%q", id)
	}
}

func TestAPacksOwnGrantIsOpenToPlayers(t *testing.T) {
	handle := engine.Hook{Run: func(*engine.Tx, engine.Call) (engine.Value, error) { return nil, nil }}
	rules, err := engine.NewGameRules(engine.Content{Requests: []engine.RequestDef{{Type: "grant", Handle: handle}, {Type: "say", Handle: handle, Operator: true}}})
	require.NoError(t, err)
	_, _, err = authorize(ada, rules, `{"type": "grant", "wish": 1}`)
	assert.NoError(t, err)
	for _, text := range []string{`{"type": "say", "text": "hi"}`, `{"type": "revoke", "target": "bob", "role": "mayor"}`} {
		_, _, err = authorize(ada, rules, text)
		assert.ErrorContains(t, err, "for the operator", text)
	}
}
