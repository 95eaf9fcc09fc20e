package conformance_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

var transcripts = flag.String("transcripts", "", "a folder in which to write the pinned random play")

// transcript plays at random, and returns every result, the hash after every request, and the last state.
func transcript(t *testing.T, w engine.WorldState, seed uint64) string {
	var text strings.Builder
	generator := randomplay.New(seed)
	for line := range 3000 {
		request := generator.Request(w)
		if line%100 == 99 {
			request = engine.Inspect{View: engine.Some("ada")}
		}
		w = w.Submit(engine.Origin{Line: line + 1}, request, func(r engine.Result) { fmt.Fprintf(&text, "%s\n", asFirstReleased(r).AppendJSON(nil)) })
		fmt.Fprintln(&text, w.Hash())
	}
	saved, err := w.MarshalJSON()
	require.NoError(t, err)
	return text.String() + string(saved)
}

// asFirstReleased drops the fields that events have gained, so that the digests are still those of the first release.
func asFirstReleased(r engine.Result) engine.Result {
	r.Events = slices.Clone(r.Events)
	for i := range r.Events {
		r.Events[i].At, r.Events[i].Agent = engine.Optional[engine.Position]{}, nil
	}
	return r
}

// Work on speed must leave these digests alone. They change with the rules, the wording of a result,
// the hash, the saved form or randomplay; to see what did, compare the -transcripts of two commits.
func TestRandomPlayIsPinned(t *testing.T) {
	for name, c := range map[string]struct {
		lua     string
		events  []string // that the play must reach
		digests []string // by seed
	}{
		"plain": {
			"", []string{"death", "effect_expired", "mined", "placed", "crafted", "consumed", "stored", "looted", "picked_up"},
			[]string{"d72f70ee864eadacc216e0207271f261", "af58339a202cfeaeee51ca09157a3282", "30611788d94f6d8196df709c0d4a9819"},
		},
		"hooks": {
			read(t, "golden.lua"), []string{"lit", "cooled", "used", "found", "script_error"},
			[]string{"e0b06358fec5e39e86f0af6e327d2b66", "36938c660bbdb92337bbe1aa02ade9f9", "5198faf1a794acfc57fd6b9d0baff09b"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, ok := open(t, `depends = ["conformance"]`, c.lua)
			require.True(t, ok)
			var all string
			for seed, want := range c.digests {
				text := transcript(t, w, uint64(seed))
				assert.Equal(t, want, fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))), "seed %d", seed)
				all += text
			}
			for _, event := range c.events {
				assert.True(t, strings.Contains(all, `"event":"`+event+`"`), "no %s event", event)
			}
			if *transcripts != "" {
				testkit.Write(t, testkit.Files{filepath.Join(*transcripts, name+".txt"): all})
			}
		})
	}
}
