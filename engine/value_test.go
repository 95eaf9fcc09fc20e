package engine_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestTableAsJSON(t *testing.T) {
	one, list := engine.Number(1), table(`["a","b"]`)
	for want, got := range map[string]engine.Table{
		`[]`:                      {},
		`{}`:                      engine.Table{}.AsObject(),
		`[null,true]`:             engine.NewList(nil, engine.Bool(true)),
		`["a","b",1]`:             list.Set(engine.Number(3), one),
		`{"2":"b"}`:               list.Set(one, nil),
		`{"1":"a","2":"b","x":1}`: list.With("x", one),
		`{"1":"a","2":"b"}`:       list.AsObject(),
		`["a","b"]`:               list,
	} {
		assert.Equal(t, want, got.String())
		assert.Equal(t, want[0] == '[', got.IsList(), want)
	}
	assert.Panics(t, func() { list.Set(engine.Bool(true), one) })
}

func TestTableKeys(t *testing.T) {
	mixed := table(`["a","b"]`).With("", engine.String("c")).With("x", engine.String("d"))
	for key, want := range map[engine.Value]string{nil: "abcd", engine.Number(1): "bcd", engine.Number(2.5): "cd", engine.String(""): "d", engine.String("y"): ""} {
		got := ""
		for k, value := range mixed.After(key) {
			assert.Equal(t, value, mixed.Get(k))
			got += string(value.(engine.String))
		}
		assert.Equal(t, want, got, key)
	}
	for _, key := range []engine.Value{nil, engine.String("1"), engine.Number(math.NaN()), engine.Bool(true)} {
		assert.Nil(t, mixed.Get(key), key)
	}
}

func TestSavesTellApartValuesThatJSONWouldNot(t *testing.T) {
	one := engine.Number(1)
	values := []engine.Value{
		engine.Null{}, engine.String("\xff"), engine.String("\ufffd"), engine.Number(math.Copysign(0, -1)), engine.Table{}, table(`{}`),
		table(`[1]`), table(`[1]`).AsObject(), table(`{"1":1}`).AsObject(), engine.Table{}.With("1", one),
		engine.Table{}.With("$bytes", engine.String("/w==")), engine.Table{}.With("\xff", one), engine.Table{}.Set(engine.Number(0.5), one),
	}
	hashes := map[string]bool{}
	for _, value := range values {
		w := must(engine.NewWorld(rules, engine.Layout{Width: 1, Height: 1, Settings: engine.Table{}.With("custom", value)}))
		assert.Equal(t, w.Hash(), reloaded(w, rules).Hash(), value)
		assert.NotContains(t, saved(w), "-0")
		hashes[w.Hash()] = true
	}
	assert.Len(t, hashes, len(values))
}

func TestParseJSONErrors(t *testing.T) {
	for text, cause := range map[string]string{`{"a":1,"a":2}`: "repeated", `[1e999]`: "1e999", strings.Repeat("[", 65) + strings.Repeat("]", 65): "64"} {
		_, err := engine.ParseJSON([]byte(text))
		assert.ErrorContains(t, err, cause)
	}
}

func TestKeysThatJSONWouldMergeStayApart(t *testing.T) {
	keyed := func(keys ...engine.Value) (table engine.Table) {
		for i, key := range keys {
			table = table.Set(key, engine.Number(i))
		}
		return table
	}
	type text = engine.String
	one := engine.Number(1)
	assert.Equal(t, `{"[1]":0,"1":1}`, keyed(one, text("1")).String())
	assert.Equal(t, `{"[[1]]":0,"1":1,"[1]":2}`, keyed(one, text("1"), text("[1]")).String())
	assert.JSONEq(t, `{"\ufffd":0,"[\"\\xff\"]":1}`, keyed(text("\xfe"), text("\xff")).String())

	keys := []engine.Value{one, engine.Number(2.5), text("1"), text("[1]"), text("2.5"), text("\xfe"), text("\xff"), text("\ufffd"), text("\xff\xfe"), text(`["\xff"]`)}
	for subset := range 1 << len(keys) {
		var chosen []engine.Value
		for i, key := range keys {
			if subset>>i&1 == 1 {
				chosen = append(chosen, key)
			}
		}
		assert.Equal(t, len(chosen), table(keyed(chosen...).String()).Size(), "%q", chosen)
	}
}
