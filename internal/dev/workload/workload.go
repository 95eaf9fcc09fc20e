// Package workload writes the inputs of the benchmarks: a pack, a world, and a batch in which every
// request succeeds.
package workload

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/dev/conformance"
)

// What a workload adds to the conformance pack.
const (
	items = `[ore]
kind = "material"
max_stack = 1000000

[bar]
kind = "material"
max_stack = 1000000

[coal]
kind = "material"
max_stack = 1000000

[trunk]
kind = "chest"
capacity = 36
`
	recipes = "[smelt]\ninputs = { ore = 2, coal = 3 }\noutput = \"bar\"\n"
	mobs    = "[dummy]\nmax_hp = 100000000\nattack = 3\ndefense = 4\nspeed = 0.5\nreach = 1.5\n"
)

// Names returns the workloads in order. Their sizes count:
//
//	block_timer  ticks of 1,000 blocks whose timers each count in the block's data
//	craft        crafts, each with a store
//	crowd        idle mobs around 200,000 mixed requests, on a map of 4,096 by 4,096
//	effect_tick  ticks of 1,000 mobs with three Lua effects each; ticks are lazy, so they run no Lua
//	mine_place   rounds of place, mine and loot
//	mixed        requests from 100 players, rounded down to whole rounds of 601
//	mob_idle     ticks of 1,000 mobs with an empty on_tick
//	mob_wander   ticks of 1,000 mobs that each draw a number, look at a cell and move
//	startup      items, and as many recipes, loaded for one join
//	store_loot   stores and loots
func Names() []string { return slices.Sorted(maps.Keys(batches)) }

// Write writes "pack", "world.toml" and "batch.jsonl" into a folder that does not hold them yet.
// It returns the number of requests that the batch makes.
func Write(name string, size int, dir string) (requests int, err error) {
	if batches[name] == nil {
		return 0, fmt.Errorf("unknown workload %q; the choices are %q", name, Names())
	}
	var b batch
	batches[name](&b, size)
	side := 64
	if name == "crowd" {
		side = 4096
	}
	files := map[string][]byte{
		"pack/items/bench.toml": []byte(items), "pack/recipes/bench.toml": []byte(recipes), "pack/mobs/bench.toml": []byte(mobs),
		"world.toml":  fmt.Appendf(nil, "seed = 1\nspawn = [1, 1]\nwidth = %d\nheight = %[1]d\n", side),
		"batch.jsonl": b.text,
	}
	if name == "startup" {
		files["pack/items/many.toml"], files["pack/recipes/many.toml"] = manyDefinitions(size)
	}
	if scripts[name] != "" {
		files["pack/mobs/scripted.lua"] = []byte(scripts[name] + populate)
	}
	if err := os.CopyFS(filepath.Join(dir, "pack"), conformance.Pack()); err != nil {
		return 0, err
	}
	for file, text := range files {
		if err := os.WriteFile(filepath.Join(dir, file), text, 0o666); err != nil {
			return 0, err
		}
	}
	return bytes.Count(b.text, []byte{'\n'}) + b.repeats, nil
}

func manyDefinitions(size int) (items, recipes []byte) {
	for i := range size {
		items = fmt.Appendf(items, "[item%d]\nkind = \"material\"\nname = \"Item %[1]d\"\nmax_stack = 16\n", i)
		recipes = fmt.Appendf(recipes, "[make%d]\noutput = \"item%[1]d\"\ninputs = { item%d = 1, item%d = 1 }\n", i, (i+1)%size, (i+2)%size)
	}
	return items, recipes
}
