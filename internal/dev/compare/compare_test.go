package main

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/workload"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

func TestAGoalJudgesTheMedianOfTheRoundsRatios(t *testing.T) {
	for g, verdict := range map[goal]string{atLeast(2): "met", atLeast(2.1): "MISSED", atMost(2): "met", atMost(1.9): "MISSED"} {
		var results table
		r := results.addRow("craft", "%.0f", g)
		r.record(10, 10)
		r.record(40, 20)
		r.record(900, 100)
		var text strings.Builder
		results.print(&text)
		assert.Contains(t, strings.Join(strings.Fields(text.String()), " "), "craft 40 20 2.00 1.00 to 9.00 "+g.String()+": "+verdict)
		assert.Equal(t, verdict == "met", results.met(), g)
	}
}

func TestATownGrowsInEveryPart(t *testing.T) {
	dir := t.TempDir()
	_, err := workload.Write("startup", 3, dir)
	require.NoError(t, err)
	const plots = plotsInRow + 1
	town, err := newTown(filepath.Join(dir, "pack"), plots, filepath.Join(dir, "town.json"))
	require.NoError(t, err)

	loaded, err := open(launch.Options{World: town.file})
	require.NoError(t, err)
	w := loaded.World
	assert.Len(t, w.Players(), plots)
	assert.Len(t, slices.Collect(w.Entities()), 11*plots)
	assert.Len(t, slices.Collect(w.Chests()), plots)
	assert.Len(t, maps.Collect(w.Blocks()), 2*plots)
	require.Equal(t, w.Hash(), town.World.Hash())
	require.NoError(t, town.moveAndHash())
	assert.NotEqual(t, w.Hash(), town.World.Hash())
}
