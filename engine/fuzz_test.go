package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

func FuzzParseRequest(f *testing.F) {
	w, generator := busyYard(f), randomplay.NewModding(1, "mod")
	for range 60 {
		f.Add([]byte(engine.RequestTable(generator.Request(w)).String()))
	}
	f.Add([]byte(`{"TYPE":"join","actor":"\ud800","hp":1e99,"cursor":{"item":""},"at":[-0,0]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		request, err := rules.ParseRequest(text)
		if err != nil {
			var failure *engine.ParseError
			require.ErrorAs(t, err, &failure)
			require.True(t, failure.Offset >= 0 && failure.Offset <= len(text))
			return
		}
		whole, wholeResults := submit(w, request)
		split, splitResults := reloaded(w.Enqueue(request), rules).ProcessAll()
		require.Equal(t, string(must(json.Marshal(wholeResults))), string(must(json.Marshal(splitResults))))
		require.Equal(t, whole.Hash(), reloaded(split, rules).Hash())
		require.Empty(t, brokenInvariants(whole))
	})
}

func FuzzLoadWorld(f *testing.F) {
	f.Add([]byte(saved(yard(`{"custom":{"a":[1,{}]}}`).Enqueue(nil))))
	f.Add([]byte(saved(busyYard(f).Enqueue(engine.Hit{Actor: "ada", Target: "z"}))))
	modding := moddedYard(f)
	f.Add([]byte(saved(modding)))
	f.Add([]byte(saved(play(f, modding, `"type":"tick"`))))
	moddedRules := rulesWith(func(c *engine.Content) {
		c.Packs = []engine.PackDef{{Name: "mod"}}
		modded(c)
	})
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, under := range []*engine.GameRules{rules, moddedRules} {
			w, err := engine.LoadWorld(under, data)
			if err == nil {
				generator := randomplay.NewModding(uint64(len(data)), "mod")
				playAndReload(t, playAndReload(t, w, generator, 0), generator, 30)
			}
		}
	})
}

// The text is a table in its exact form, which can have a seal and any keys.
func FuzzStackSpecOf(f *testing.F) {
	w := moddedYard(f)
	reader, under := engine.Reader{Pack: "mod"}, w.Rules()
	unknown := found(reloaded(w, must(engine.NewGameRules(engine.Content{}))).Player("ada")).Cursor()
	f.Add(must(reader.Stack(found(w.Player("ada")).Cursor()).(engine.Table).MarshalBinary()))
	f.Add(must(reader.Stack(unknown).(engine.Table).MarshalBinary()))
	f.Add([]byte(`{"item":"crate","label":"tools","slots":[null,{"item":"ring","bar":1,"enchantments":[{"effect":"might","value":2}]}]}`))
	f.Add([]byte(`{"item":"gem","count":3,"data":{"mod":{"a":[1,{}]}}}`))
	stackOf := func(described engine.Table) (engine.ItemStack, error) {
		spec, err := under.StackSpecOf(described)
		if err != nil {
			return engine.ItemStack{}, err
		}
		return under.Stack(spec)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		described, err := engine.ParseBinaryTable(text)
		if err != nil {
			return
		}
		stack, err := stackOf(described)
		if err != nil {
			require.IsType(t, &engine.Rejection{}, err)
			return
		}
		described, filled := reader.Stack(stack).(engine.Table)
		if filled {
			again, err := stackOf(described)
			require.NoError(t, err)
			operator := engine.Reader{All: true}
			require.Equal(t, must(operator.Stack(stack).(engine.Table).MarshalBinary()), must(operator.Stack(again).(engine.Table).MarshalBinary()))
		}
	})
}

func FuzzParseJSON(f *testing.F) {
	f.Add([]byte(`{"a":[1,-0,2.5e-9,null,true,{}],"\u00e9\n":"\ud83d\ude00"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := engine.ParseJSON(text)
		if err != nil {
			return
		}
		written := engine.AppendJSON(nil, value)
		require.JSONEq(t, string(text), string(written))
		require.Equal(t, written, engine.AppendJSON(nil, must(engine.ParseJSON(written))))
	})
}
