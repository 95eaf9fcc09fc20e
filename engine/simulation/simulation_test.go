package simulation_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

var (
	long      = flag.Bool("long", false, "play more and longer games")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first game")
)

func TestTheEngineAgreesWithTheModel(t *testing.T) {
	games, steps := 5, 2000
	switch {
	case *long:
		games, steps = 20, 10_000
	case testing.Short():
		games, steps = 5, 700
	}
	rules, err := newRules()
	require.NoError(t, err)
	seen := tally{}
	for i := range uint64(games) {
		seed := *firstSeed + i
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { play(t, rules, seed, steps, seen) }) {
			return
		}
	}
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		t.Log(what, seen[what])
	}

	// Agreement means little unless the games reached everything.
	total := games * steps
	for _, request := range rules.RequestTypes() {
		if slices.Contains([]string{"say", "interact", "grant", "revoke"}, request) {
			continue // randomplay.New has none of them
		}
		assert.GreaterOrEqual(t, seen[request+" ok"], total/400, "%s succeeds", request)
		assert.GreaterOrEqual(t, seen[request+" rejected"], total/1000, "%s is rejected", request)
	}
	for _, what := range strings.Fields(`follow_up unhandled
		bad_request bad_slot blocked cursor_empty cursor_full dead duplicate_id duplicate_name empty_slot
		missing_ingredients no_block no_room no_station nothing_here occupied out_of_bounds out_of_reach paused refused
		too_far too_hard unknown_container unknown_effect unknown_entity unknown_item unknown_mob unknown_recipe wrong_kind
		damage heal death effect_expired found dropped`) {
		assert.Positive(t, seen[what], what)
	}
}

// A tally counts outcomes, codes and events.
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
		}
	}
}
