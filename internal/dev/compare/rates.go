package main

import (
	"context"
	"fmt"
)

// races are the workloads that both programs run, with the least that our rate may be as a multiple of Luanti's.
var races = []struct {
	name             string
	size, operations int
	goal             float64
}{
	{"mine_place", 300_000, 300_000, 2},
	{"craft", 300_000, 300_000, 3},
	{"store_loot", 1_000_000, 1_000_000, 1},
	{"effect_tick", 20_000, 20_000, 10},
	{"startup", definitions, 1, 0.5},
}

// compareRates has the programs take turns, so that both meet the same spells of a machine.
func compareRates(ctx context.Context, ours sandboxctl, peer luanti, rounds int) (*table, error) {
	t := &table{headings: [3]string{"operations a second", "sandboxctl", "Luanti"}}
	var inputs []input
	for _, race := range races {
		in, err := ours.prepare(ctx, race.name, race.size)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, in)
		t.addRow(fmt.Sprint(race.name, " ", race.size), "%.1f", atLeast(race.goal))
	}
	for _, race := range races {
		t.addRow(race.name+", by CPU time", "%.1f", goal{})
	}
	for range rounds {
		figures, err := peer.measure(ctx)
		if err != nil {
			return nil, err
		}
		for i, race := range races {
			theirs, ok := figures[race.name]
			if !ok {
				return nil, fmt.Errorf("the mod gave no rate for %s", race.name)
			}
			spent, err := ours.run(ctx, inputs[i], "--quiet")
			if err != nil {
				return nil, err
			}
			t.rows[len(races)+i].record(float64(race.operations)/spent.cpuSeconds, theirs.rate)
			if race.name == "startup" { // the one figure of Luanti's that is a whole process too
				theirs.rate = 1 / theirs.after.Seconds()
			}
			t.rows[i].record(float64(race.operations)/spent.seconds, theirs.rate)
		}
	}
	return t, nil
}
