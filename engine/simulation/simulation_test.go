package simulation_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

var (
	long      = flag.Bool("long", false, "play more and longer games")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first game")
)

func TestTheEngineAgreesWithTheModel(t *testing.T) {
	games, steps := 5, 1500
	switch {
	case *long:
		games, steps = 20, 10_000
	case testing.Short():
		games, steps = 5, 700
	}
	seen := tally{}
	for i := range uint64(games) {
		seed := *firstSeed + i
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { play(t, seed, steps, seen) }) {
			return
		}
	}
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		t.Log(what, seen[what])
	}

	// Agreement means little unless the games reached everything.
	total := games * steps
	for _, request := range newRules(setup{}).RequestTypes() {
		assert.GreaterOrEqual(t, seen[request+" ok"], total/800, "%s succeeds", request)
		assert.GreaterOrEqual(t, seen[request+" rejected"], total/2500, "%s is rejected", request)
	}
	for _, what := range strings.Fields(`follow_up unhandled
		bad_request bad_slot blocked cursor_empty cursor_full dead duplicate_id duplicate_name empty_slot
		missing_ingredients no_block no_room no_station nothing_here occupied out_of_bounds out_of_reach paused refused
		too_far too_hard unknown_container unknown_effect unknown_entity unknown_item unknown_mob unknown_recipe wrong_kind
		damage heal death effect_expired found dropped said script_error no_role warded
		on_add on_remove on_neighbor on_enter on_change on_timer on_interact on_die on_tick listener export before after`) {
		assert.Positive(t, seen[what], what)
	}
	for _, deed := range deeds {
		assert.Positive(t, seen["deed "+deed+" ok"], deed)
		assert.Equal(t, !slices.Contains([]string{"cancel", "enqueue", "near", "has_role", "emit"}, deed), seen["deed "+deed+" fails"] > 0, "%s fails", deed)
	}
}

// A tally counts outcomes, codes, events, hooks and deeds.
type tally map[string]int

func (seen tally) count(results []engine.Result) {
	for _, r := range results {
		switch {
		case !r.Handled():
			seen["unhandled"]++
		case r.OK():
			seen[r.Request.Type()+" ok"]++
		default:
			seen[r.Request.Type()+" rejected"]++
			seen[string(r.Code())]++
		}
		if r.FollowUp {
			seen["follow_up"]++
		}
		for _, event := range r.Events {
			seen[event.Name]++
			if event.Name == "trace" {
				seen.countTrace(string(event.Data.Field("text").(engine.String)))
			}
		}
	}
}

func (seen tally) countTrace(text string) {
	words := strings.Fields(strings.TrimLeft(text, "[{"))
	if strings.HasPrefix(text, "[{") {
		seen[words[0]]++
	} else {
		seen["deed "+words[0]+" "+words[1]]++
	}
}
