package main

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"time"
)

// compareGrowth measures each thing at ten times a size, and at that size.
func compareGrowth(ctx context.Context, ours sandboxctl, rounds int) (*table, error) {
	t := &table{headings: [3]string{"growth", "ten times", "once"}}
	const microseconds = "%.2f µs"
	mixedTime := t.addRow("mixed 200000: a request", microseconds, atMost(1.2))
	mixedMemory := t.addRow("mixed 200000: memory", "%.1f MB", atMost(1.5))
	crowdTime := t.addRow("crowd 10000: a request", microseconds, atMost(2))
	if err := growRuns(ctx, ours, "mixed", 200_000, rounds, mixedTime, mixedMemory); err != nil {
		return nil, err
	}
	if err := growRuns(ctx, ours, "crowd", 10_000, rounds, crowdTime, new(row)); err != nil {
		return nil, err
	}
	// This comes last, as it makes this process large.
	return t, growWorld(ctx, ours, rounds, t)
}

func growRuns(ctx context.Context, ours sandboxctl, name string, size, rounds int, perRequest, memory *row) (err error) {
	var inputs [2]input
	for i, size := range [2]int{10 * size, size} {
		inputs[i], err = ours.prepare(ctx, name, size)
		if err != nil {
			return err
		}
	}
	for range rounds {
		var micros, megabytes [2]float64
		for i, in := range inputs {
			spent, err := ours.run(ctx, in, "--json")
			if err != nil {
				return err
			}
			micros[i] = 1e6 * spent.seconds / float64(in.requests)
			megabytes[i] = spent.peakBytes / 1e6
		}
		perRequest.record(micros[0], micros[1])
		memory.record(megabytes[0], megabytes[1])
	}
	return nil
}

// growWorld times, in this process, the operations on a whole world.
func growWorld(ctx context.Context, ours sandboxctl, rounds int, t *table) error {
	const plots = 1000
	content, err := ours.prepare(ctx, "startup", 3)
	if err != nil {
		return err
	}
	operations := []struct {
		name string
		run  func(*town) error
		goal float64
	}{{"saving", (*town).save, 12}, {"loading", (*town).load, 12}, {"stats", (*town).stats, 12}, {"a move and the hash", (*town).moveAndHash, 2}}
	var rows []*row
	for _, operation := range operations {
		rows = append(rows, t.addRow(fmt.Sprintf("%d plots: %s", plots, operation.name), "%.3f ms", atMost(operation.goal)))
	}
	for range rounds {
		millis := make([][2]float64, len(operations))
		// One town at a time, so that the small one does not pay for collecting the large one's heap.
		for side, plots := range [2]int{10 * plots, plots} {
			town, err := newTown(filepath.Join(content.dir, "pack"), plots, filepath.Join(ours.dir, "town.json"))
			for i := 0; i < len(operations) && err == nil; i++ {
				millis[i][side], err = meanMillis(ctx, func() error { return operations[i].run(town) })
			}
			if err != nil {
				return err
			}
		}
		for i, r := range rows {
			r.record(millis[i][0], millis[i][1])
		}
	}
	return nil
}

// meanMillis repeats an operation for long enough to include its share of garbage collection.
func meanMillis(ctx context.Context, operation func() error) (float64, error) {
	runtime.GC()
	start, times := time.Now(), 0
	for ; time.Since(start) < 500*time.Millisecond; times++ {
		if err := operation(); err != nil {
			return 0, err
		}
	}
	return 1e3 * time.Since(start).Seconds() / float64(times), ctx.Err()
}
