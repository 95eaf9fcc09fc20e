package main

import (
	"context"
	"fmt"

	"github.com/sandboxctl/sandboxctl/internal/dev/workload"
)

// A race is a workload that both programs run.
type race struct {
	name             string
	size, operations int
	goal             float64 // the least that our rate by CPU time may be, as a multiple of Luanti's
}

const ticks = 500

// heats are the races, by the launch of Luanti that measures them.
var heats = []struct {
	suite suite
	races []race
}{
	{suite{"steps", 0}, []race{
		{"mob_idle", ticks, ticks * workload.Things, 1},
		{"mob_wander", ticks, ticks * workload.Things, 1.25},
		{"block_timer", ticks, ticks * workload.Things, 1.5},
	}},
	{suite{"start", definitions}, []race{
		{"startup", definitions, 1, 0.8},
	}},
	{suite{"loops", definitions}, []race{
		{"mine_place", 300_000, 300_000, 2},
		{"craft", 300_000, 300_000, 3},
		{"store_loot", 1_000_000, 1_000_000, 1},
	}},
}

// compareRates has the programs take turns, so that both meet the same spells of a machine.
func compareRates(ctx context.Context, ours sandboxctl, peer luanti, rounds int) (*table, error) {
	t := &table{headings: [3]string{"operations a second of CPU time", "sandboxctl", "Luanti"}}
	inputs := map[race]input{}
	rows := map[race]*row{}
	for _, heat := range heats {
		for _, r := range heat.races {
			in, err := ours.prepare(ctx, r.name, r.size)
			if err != nil {
				return nil, err
			}
			inputs[r] = in
			rows[r] = t.addRow(fmt.Sprint(r.name, " ", r.size), "%.1f", atLeast(r.goal))
		}
	}
	for range rounds {
		for _, heat := range heats {
			rates, err := peer.measure(ctx, heat.suite)
			if err != nil {
				return nil, err
			}
			for _, r := range heat.races {
				if rates[r.name] <= 0 {
					return nil, fmt.Errorf("the mod gave no rate for %s", r.name)
				}
				spent, err := ours.run(ctx, inputs[r], "--quiet")
				if err != nil {
					return nil, err
				}
				rows[r].record(float64(r.operations)/spent.cpuSeconds, rates[r.name])
			}
		}
	}
	return t, nil
}
