package main

import (
	"context"
	"os/exec"
	"strings"
)

// compareStart measures what loading the built-in game and running one request add to starting the program.
func compareStart(ctx context.Context, ours sandboxctl, rounds int) (*table, error) {
	const pairs = 20 // in a round, as one run is too short to time well
	t := &table{headings: [3]string{"CPU time", "one request", "--version"}}
	r := t.addRow("the built-in game", "%.1f ms", atMost(2))
	for range rounds {
		var millis [2]float64
		for range pairs {
			for i, args := range [2][]string{{"run", "--strict", "--quiet", "-"}, {"--version"}} {
				command := exec.CommandContext(ctx, ours.binary, args...)
				command.Dir = ours.dir
				command.Stdin = strings.NewReader(`{"type":"join","actor":"ada"}`)
				spent, err := costOf(command)
				if err != nil {
					return nil, err
				}
				millis[i] += 1e3 * spent.cpuSeconds / pairs
			}
		}
		r.record(millis[0], millis[1])
	}
	return t, nil
}
