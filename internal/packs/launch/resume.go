package launch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// resume loads the saved world under the packs, which need not be the save's own.
func (o *opener) resume(set *loader.Set) (engine.WorldState, error) {
	world, err := save.LoadWorld(set, o.saved.World, o.World)
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		o.add(problems)
		return world, nil
	}
	if err != nil {
		return world, err
	}
	at := diag.Pos{File: o.World}
	if _, given := o.seed().Get(); given {
		o.problems.Warnf(at, "--seed is ignored: it is for a starting world, and this is a save")
	}
	for _, unmet := range Unmet(o.Settings, world) {
		o.problems.Errorf(at, "--set is only for a new world, and in this save %s", unmet)
	}
	switch unknown := world.Unknown(); {
	case unknown.IsEmpty():
	case o.PurgeUnknown:
		world = world.PurgeUnknown()
		o.purged = unknown
	default:
		o.problems.Warnf(at, "no loaded pack defines these, so they are kept, inert, until one does (run --purge-unknown drops them): %s", DescribeUnknown(unknown))
	}
	o.warnOfDropped(set)
	return world, nil
}

// warnOfDropped names the save's packs that are not among those loaded.
func (o *opener) warnOfDropped(set *loader.Set) {
	var dropped []string
	for _, saved := range o.saved.Packs {
		if !slices.ContainsFunc(set.Sources, func(source *loader.Source) bool { return source.Name == saved.Name }) {
			dropped = append(dropped, saved.Name)
		}
	}
	if len(dropped) > 0 {
		o.problems.Warnf(diag.Pos{File: o.World}, "the packs named replace all of the save's, which leaves out: %s", strings.Join(dropped, ", "))
	}
}

// DescribeUnknown lists things without definitions, as in `items: bar (1), ore (12); mobs: bat (2)`.
func DescribeUnknown(unknown engine.Unknown) string {
	var parts []string
	add := func(noun string, counts map[string]int) {
		var names []string
		for _, id := range slices.Sorted(maps.Keys(counts)) {
			names = append(names, fmt.Sprintf("%s (%d)", id, counts[id]))
		}
		if len(names) > 0 {
			parts = append(parts, noun+": "+strings.Join(names, ", "))
		}
	}
	add("items", unknown.Items)
	add("mobs", unknown.Mobs)
	add("effects", unknown.Effects)
	add("gauges", unknown.Gauges)
	add("packs' data and timers", unknown.Packs)
	return strings.Join(parts, "; ")
}
