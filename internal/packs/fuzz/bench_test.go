package fuzz_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/fuzz"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

const benchRequests = 100_000

// search loads a pack and fuzzes it.
func search(b *testing.B, pack string, sent func(engine.Table)) {
	coverage := &scripting.Coverage{}
	game, problems, err := launch.Open(launch.Options{Packs: []string{pack}, PackWorld: packtest.WorldFile, Coverage: coverage})
	require.NoError(b, err)
	require.Empty(b, problems)
	suite := packtest.Suite{Packs: game.Packs, Source: game.Named[0], World: game.World}
	fuzz.Run(b.Context(), fuzz.Options{Suite: suite, Coverage: coverage, Seed: 1, Requests: benchRequests, Sent: sent})
}

// BenchmarkAgainstRun gives run, as one batch, all the requests that a search has sent. Both load the pack.
func BenchmarkAgainstRun(b *testing.B) {
	const packs = "../../../games/survival/packs/"
	for name, world := range map[string]string{
		"base": "", "survival": "", "rogue": "", "gwentstone": "",
		packs + "shops": packs + "shops/tests/world.toml", packs + "machines": packs + "machines/tests/world.toml",
	} {
		b.Run(strings.TrimPrefix(name, packs), func(b *testing.B) {
			var batch []byte
			search(b, name, func(request engine.Table) {
				batch = append(engine.AppendJSON(batch, request), '\n')
			})
			run := "run --quiet --json --pack " + name
			if world != "" {
				run += " --world " + world
			}
			var fuzzing, running time.Duration
			for b.Loop() {
				start := time.Now()
				search(b, name, nil)
				fuzzing += time.Since(start)
				start = time.Now()
				testkit.Run(string(batch), run+" -").OK(b)
				running += time.Since(start)
			}
			b.ReportMetric(float64(b.N*benchRequests)/fuzzing.Seconds(), "requests/s")
			b.ReportMetric(running.Seconds()/fuzzing.Seconds(), "of-run's-speed")
		})
	}
}
