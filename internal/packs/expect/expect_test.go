package expect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
)

func TestMatch(t *testing.T) {
	const result = `{"ok":true,"output":{"hp":0.3,"at":[1,2],"slots":[null,{"item":"wood","count":2}],"effects":[]}}`
	const rejection = `{"ok":false,"code":"dead"}`
	for _, c := range []struct{ want, got, mismatch string }{
		{`{}`, result, ""},
		{`{"output":{"hp":0.3000000001,"cursor":null,"slots":[null,{"count":2.0}],"effects":[]}}`, result, ""},
		{`{"ok":false}`, rejection, ""},
		{`{"code":"dead"}`, rejection, "ok: want true, got false"},
		{`{"ok":false,"code":"dead"}`, result, "ok: want false, got true"},
		{`{"output":{"hp":0.30000001}}`, result, "output.hp: want 0.30000001, got 0.3"},
		{`{"output":{"hp":"0.3"}}`, result, `output.hp: want "0.3", got 0.3`},
		{`{"output":{"at":[1]}}`, result, "output.at: want [1], got [1,2]"},
		{`{"output":{"at":null}}`, result, "output.at: want null, got [1,2]"},
		{`{"output":{"at":[true,2]}}`, result, "output.at[0]: want true, got 1"},
		{`{"output":{"effects":{}}}`, result, "output.effects: want {}, got []"},
		{`{"output":{"cursor":{}}}`, result, "output.cursor: want {}, got null"},
		{`{"output":{"slots":[null,{"item":"ore"}]}}`, result, `output.slots[1].item: want "ore", got "wood"`},
	} {
		var text string
		if m := expect.Match(testkit.Object(t, c.want), testkit.Object(t, c.got)); m != nil {
			text = m.String()
		}
		assert.Equal(t, c.mismatch, text, c.want)
	}
	assert.Nil(t, expect.Match(nil, testkit.Object(t, result)))
	assert.NotNil(t, expect.Match(nil, testkit.Object(t, rejection)))
}
