package scripting_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
)

func (g *game) mustSucceed(request engine.Request) {
	g.world = g.world.Submit(engine.Origin{}, request, func(r engine.Result) {
		if !r.OK() || len(r.Events) > 0 {
			g.t.Fatal(string(r.AppendJSON(nil)))
		}
	})
}

// BenchmarkDataWrite takes turns at a whole request that writes one entry of a small and of a large ctx.data.
func BenchmarkDataWrite(b *testing.B) {
	var games [2]*game
	for i, size := range []int{100, 100_000} {
		games[i] = start(b, script(fmt.Sprintf(`
			sandbox.on("create", function(ctx) for i = 1, %d do ctx.data[i] = i end end)
			sandbox.request("probe", function(ctx) ctx.data[ctx.random(%[1]d)] = 0 end)`, size)))
	}
	const batch = 1000
	var spent [2]time.Duration
	for b.Loop() {
		for i, g := range games {
			began := time.Now()
			for range batch {
				g.mustSucceed(probeRequest)
			}
			spent[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(spent[0])/float64(b.N*batch), "ns/small")
	b.ReportMetric(float64(spent[1])/float64(b.N*batch), "ns/large")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "large/small")
}

func BenchmarkTrivialRequest(b *testing.B) { repeat(b, start(b, probe(``)), probeRequest) }

func BenchmarkTickOf1000Mobs(b *testing.B) { repeat(b, start(b, script(crowd)), engine.Tick{}) }

func repeat(b *testing.B, g *game, request engine.Request) {
	b.ReportAllocs()
	for b.Loop() {
		g.mustSucceed(request)
	}
}
