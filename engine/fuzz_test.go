package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

func FuzzParseRequest(f *testing.F) {
	w, generator := busyYard(f), randomplay.New(1)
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
	f.Fuzz(func(t *testing.T, data []byte) {
		if w, err := engine.LoadWorld(rules, data); err == nil {
			generator := randomplay.New(uint64(len(data)))
			playAndReload(t, playAndReload(t, w, generator, 0), generator, 30)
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
