package simulation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// The games' maps are too small and too open for long walks, so these mazes are wide enough to span several strips.
func TestSearchesAgreeWithTheModelInMazes(t *testing.T) {
	rules, walks := newRules(setup{}), 0
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 3))
		model := &world{width: 270, height: 9, blocks: map[engine.Cell]string{}}
		layout := engine.Layout{Legend: map[rune]string{'d': "dirt", 'h': "wheat"}}
		for y := range model.height {
			row := make([]rune, model.width)
			for x := range row {
				row[x] = pick(random, []rune("dh......")[:3+seed]...)
				model.blocks[engine.Cell{X: x, Y: y}] = layout.Legend[row[x]]
			}
			layout.Map = append(layout.Map, string(row))
		}
		w, err := engine.NewWorld(rules, layout)
		require.NoError(t, err)
		_, err = w.Consult(engine.Hook{Run: func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
			for range 100 {
				near := func(x int) engine.Position {
					return engine.Position{X: float64(x) + float64(random.IntN(100)-50)/4, Y: float64(random.IntN(36)) / 4}
				}
				border := pick(random, 10, 128, 256)
				from, to, limit := near(border), near(border), random.IntN(50)
				want, got := search(script{turn: &turn{world: model}}, from, to, limit), search(enginePowers{Tx: tx}, from, to, limit)
				assert.Equal(t, want, got, "seed %d, from %v to %v within %d", seed, from, to, limit)
				cells, _, _ := tx.Path(from, to, limit)
				walks += min(len(cells)/10, 1)
			}
			return nil, nil
		}}, engine.Call{}, engine.RequestBudget(engine.Table{}))
		require.NoError(t, err)
	}
	assert.Greater(t, walks, 50)
}

func search(p powers, from, to engine.Position, limit int) string {
	path, found, errPath := p.Path(from, to, limit)
	seen, errSight := p.Sight(from, to)
	cells, errFind := p.Find(from, to, "#fuel")
	return fmt.Sprint(path, found, codeOf(errPath), seen, codeOf(errSight), cells, codeOf(errFind))
}

func TestRecipesWithTagsAgreeWithBruteForce(t *testing.T) {
	random, crafted := rand.New(rand.NewPCG(1, 4)), 0
	ids, tags := []string{"a", "b", "c", "d"}, []string{"p", "q", "r"}
	for range 1500 {
		content := engine.Content{Recipes: []engine.RecipeDef{{ID: "it", Inputs: map[string]int{}, Output: "a"}}}
		fitting := map[[2]string]bool{}
		for _, id := range ids {
			own := slices.DeleteFunc(slices.Clone(tags), func(string) bool { return random.IntN(2) == 0 })
			content.Items = append(content.Items, engine.ItemDef{ID: id, Kind: engine.KindMaterial, Tags: own})
			fitting[[2]string{id, id}] = true
			for _, tag := range own {
				fitting[[2]string{"#" + tag, id}] = true
			}
		}
		inputs := content.Recipes[0].Inputs
		for range 3 {
			inputs[pick(random, "#p", "#q", "#r", "#p", "#q", "#r", "a", "b")] = 1 + random.IntN(3)
		}
		var held slots
		var specs []engine.StackSpec
		for range 6 {
			s := stack{Item: pick(random, ids...), Count: 1 + random.IntN(3), marks: marks{Label: pick(random, "", "", "mine")}}
			held = append(held, s)
			specs = append(specs, engine.StackSpec{Item: s.Item, Count: engine.Some(s.Count), Label: s.Label})
		}

		rules, err := engine.NewGameRules(content)
		require.NoError(t, err)
		w, err := engine.NewWorld(rules, engine.Layout{Width: 1, Height: 1})
		require.NoError(t, err)
		join := engine.Join{Actor: "ada", Capacity: engine.Some(len(specs)), Inventory: engine.Some(specs)}
		w, results := w.Enqueue(join).Enqueue(engine.Craft{Actor: "ada", Recipe: "it"}).ProcessAll()
		when := fmt.Sprint(inputs, fitting, held)
		covered := held.takeInputs(inputs, func(input, item string) bool { return fitting[[2]string{input, item}] })
		require.Equal(t, covered, results[1].OK(), when)
		if covered {
			crafted++
			require.Equal(t, held, slotsOf(w.Players()[0].Inventory()), when)
		}
	}
	assert.InDelta(t, 750, crafted, 450)
}
