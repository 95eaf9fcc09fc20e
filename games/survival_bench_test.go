//go:build unix

package games_test

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/pack"
)

// cpuTime counts all cores, and so the garbage collector too.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// BenchmarkSurvivalTick reports the CPU time of a tick and its players' moves, without the chores that keep the world
// busy. Give it a number of ticks, as in -benchtime 100000x.
func BenchmarkSurvivalTick(b *testing.B) {
	const warmUpRounds, logTicks = 3, 10_000
	ballast := make([]byte, 32<<20) // as the command holds
	defer runtime.KeepAlive(ballast)
	s := newBustle(b)
	for range warmUpRounds {
		for range bustleRound {
			s.tick()
		}
		s.chores()
	}
	s.moves, s.blows = 0, 0

	var spent time.Duration
	ticks := 0
	for b.Loop() {
		start := cpuTime(b)
		s.tick()
		spent += cpuTime(b) - start
		ticks++
		if ticks%bustleRound == 0 {
			require.GreaterOrEqual(b, s.creatures(), bustleCreatures*99/100)
			require.GreaterOrEqual(b, s.growingCrops(), bustleCrops)
			s.chores()
			require.Positive(b, s.resown)
			require.Equal(b, bustleMachines, s.working)
		}
		if ticks%logTicks == 0 {
			b.Logf("tick %d: %v of CPU a tick so far, live heap %d kB, world %d kB",
				ticks, spent/time.Duration(ticks), (liveHeap()-uint64(len(ballast)))/1000, s.world.Bytes()/1000)
		}
	}

	require.Len(b, s.world.Players(), bustlePlayers)
	require.GreaterOrEqual(b, s.moves, ticks*bustlePlayers/2*9/10, "players walk at nine tenths of the full pace")
	b.ReportMetric(spent.Seconds()*1000/float64(ticks), "cpu-ms/tick")
	b.ReportMetric(float64(s.moves)/float64(ticks), "moves/tick")
	b.ReportMetric(float64(s.blows)/float64(ticks), "blows/tick")
}

func BenchmarkSurvivalNewWorld(b *testing.B) {
	start := cpuTime(b)
	for b.Loop() {
		packs, err := pack.Load(pack.Dir("survival"))
		require.NoError(b, err)
		_, err = packs.NewWorld()
		require.NoError(b, err)
	}
	b.ReportMetric((cpuTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}
