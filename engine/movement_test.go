package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestStrictMovement(t *testing.T) {
	play(t, yard(`{"strict_movement":true}`), `
		"type":"join","actor":"ada","at":[1.5,1.5],"speed":2
		"type":"move","actor":"ada","at":[3.5,1.5] => blocked ~ crosses wood at [2, 1]
		"type":"move","actor":"ada","at":[2.5,2.5] => blocked
		"type":"move","actor":"ada","at":[2.5,0.5]
		"type":"move","actor":"ada","at":[1.5,0.5] => too_far
		"type":"leave","actor":"ada"
		"type":"join","actor":"ada"
		"type":"move","actor":"ada","at":[1.5,0.5] => too_far
		"type":"tick"
		"type":"move","actor":"ada","at":[1.5,0.5]
		"type":"move","actor":"ada","at":[0.5,0.5]
		"type":"move","actor":"ada","at":[0.4,0.5] => too_far`)
}

func TestLooseMovement(t *testing.T) {
	play(t, yard(`{}`), `
		"type":"join","actor":"ada","at":[1.5,1.5],"speed":2
		"type":"move","actor":"ada","at":[3.5,1.5]
		"type":"move","actor":"ada","at":[1.5,1.5]
		"type":"move","actor":"ada","at":[-0.1,1.5] => out_of_bounds
		"type":"join","actor":"bo","at":[0.7,0],"speed":0.1
		"type":"move","actor":"bo","at":[0.8,0]
		"type":"move","actor":"bo","at":[0.9001,0] => too_far`)
}

func TestLandingAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		width, height := 1+random.IntN(14), 1+random.IntN(14)
		spawn := engine.Cell{X: random.IntN(width), Y: random.IntN(height)}
		rows, best, bestDistance := make([]string, height), engine.Position{}, math.Inf(1)
		for i := range width * height {
			cell, symbol := engine.Cell{X: i % width, Y: i / width}, "#"
			if random.IntN(15) == 0 {
				symbol = "."
				if d := cell.Position().Distance(spawn.Position()); d < bestDistance {
					best, bestDistance = cell.Position(), d
				}
			}
			rows[cell.Y] += symbol
		}
		w := must(engine.NewWorld(rules, engine.Layout{Map: rows, Legend: map[rune]string{'#': "wood"}, Spawn: spawn.Position()}))
		w, results := submit(w, engine.Join{Actor: "ada"})
		if math.IsInf(bestDistance, 1) {
			require.Equal(t, "join:blocked", summary(results), "seed %d", seed)
		} else {
			require.Equal(t, best, found(w.Player("ada")).Position(), "seed %d", seed)
		}
	}
}

func TestEntitiesNearAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	anywhere := func() engine.Position { return at(float64(random.IntN(60))/2, float64(random.IntN(60))/2) }
	spec := engine.Layout{Width: 30, Height: 30}
	for range 150 {
		spec.Mobs = append(spec.Mobs, engine.Spawn{Mob: "zombie", At: anywhere()})
	}
	w := must(engine.NewWorld(rules, spec))
	for _, radius := range slices.Repeat([]float64{-1, 0, 0.5, 2.5, 5, math.Inf(1), math.NaN()}, 30) {
		center, want := anywhere(), 0
		for _, mob := range spec.Mobs {
			if mob.At.Distance(center) <= radius {
				want++
			}
		}
		require.Equal(t, want, w.MobsNear(center, radius)["zombie"], "%v within %v", center, radius)
	}
}
