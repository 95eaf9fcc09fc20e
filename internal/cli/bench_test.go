package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/testkit"
	"github.com/sandboxctl/sandboxctl/internal/workload"
)

const runWorkload = "run --strict --quiet --json --pack pack --world world.toml batch.jsonl"

func enterWorkload(t testing.TB, name string, size int) (requests int) {
	testkit.Enter(t, nil)
	requests, err := workload.Write(name, size, ".")
	require.NoError(t, err)
	return requests
}

func TestEveryRequestOfAWorkloadSucceeds(t *testing.T) {
	for _, name := range workload.Names() {
		t.Run(name, func(t *testing.T) {
			size := 12
			if name == "mixed" {
				size = 1300 // two rounds
			}
			requests := enterWorkload(t, name, size)
			if lines := strings.SplitAfterN(testkit.ReadFile(t, "batch.jsonl"), "\n", 5001); len(lines) > 5000 {
				requests = 5000 // the rest of a crowd's batch repeats these
				testkit.Write(t, testkit.Files{"batch.jsonl": strings.Join(lines[:requests], "")})
			}
			testkit.Run("", runWorkload).Prints(t, fmt.Sprintf(`{"ok":%d,"rejected":0,"waiting":0}`, requests))
		})
	}
}

// measure times whole runs, from loading the packs to the summary.
func measure(b *testing.B, requests int, stdin, commandLine string) {
	b.ReportAllocs()
	for b.Loop() {
		testkit.Run(stdin, commandLine).OK(b)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*requests), "ns/request")
}

func BenchmarkWorkload(b *testing.B) {
	sizes := map[string][]int{
		"craft": {100_000}, "crowd": {1_000, 100_000}, "effect_tick": {1_000}, "mine_place": {100_000},
		"mixed": {200_000}, "startup": {10_000}, "store_loot": {200_000},
	}
	for _, name := range workload.Names() {
		for _, size := range sizes[name] {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) { measure(b, enterWorkload(b, name, size), "", runWorkload) })
		}
	}
}

// The time for each request stays level however many wait.
func BenchmarkPausedWorld(b *testing.B) {
	testkit.EnterYard(b, nil)
	for _, size := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			measure(b, size, strings.Repeat(`{"type":"tick"}`+"\n", size), "run --quiet --pack pack --world yard.toml -")
		})
	}
}
