package engine_test

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

const scatterWidth, scatterHeight = 150, 14

// scatter returns a world with blocks, chests, piles and mobs here and there, and some empty rows.
func scatter(t *testing.T, random *rand.Rand) engine.WorldState {
	l := engine.Layout{Legend: map[rune]string{'#': "wood"}}
	var piles []engine.Cell
	for y := range scatterHeight {
		row := slices.Repeat([]byte{'.'}, scatterWidth)
		for x := 1; x < scatterWidth && y%4 != 2; x++ {
			switch p := at(float64(x), float64(y)); random.IntN(30) {
			case 0, 1, 2:
				row[x] = '#'
			case 3:
				l.Chests = append(l.Chests, engine.ChestSpec{Item: "crate", At: p})
			case 4:
				l.Mobs = append(l.Mobs, engine.Spawn{Mob: "zombie", At: at(p.X+0.5, p.Y+0.9)}, engine.Spawn{Mob: "wisp", At: p})
			case 5:
				piles = append(piles, p.Cell())
			}
		}
		l.Map = append(l.Map, string(row))
	}
	w := must(engine.NewWorld(rules, l))
	for i, cell := range piles {
		w = play(t, w, fmt.Sprintf(`"type":"join","actor":"p%d","at":[%d,%d],"cursor":{"item":"gem"}
			"type":"drop","actor":"p%[1]d"`, i, cell.X, cell.Y))
	}
	return play(t, w, `"type":"tick"`+"\n"+`"type":"tick"`)
}

// contents lists blocks, chests, piles and entities.
type contents [4][]string

func contentsIn(w engine.WorldState, a engine.Area) (c contents) {
	for cell, block := range w.BlocksIn(a) {
		c[0] = append(c[0], fmt.Sprint(cell, block.ID()))
	}
	for chest := range w.ChestsIn(a) {
		c[1] = append(c[1], chest.ID)
	}
	for pile := range w.PilesIn(a) {
		c[2] = append(c[2], pile.Describe().String())
	}
	for e := range w.EntitiesIn(a) {
		c[3] = append(c[3], e.Describe().String())
	}
	return c
}

// contentsByCell is contentsIn, found by asking about each cell.
func contentsByCell(w engine.WorldState, a engine.Area) (c contents) {
	entities := map[engine.Cell][]string{}
	for e := range w.Entities() {
		entities[e.Position().Cell()] = append(entities[e.Position().Cell()], e.Describe().String())
	}
	for y := max(a.Y, 0); y < min(a.Y+a.Height, scatterHeight); y++ {
		for x := max(a.X, 0); x < min(a.X+a.Width, scatterWidth); x++ {
			cell := engine.Cell{X: x, Y: y}
			if block, filled := w.BlockAt(at(float64(x), float64(y))); filled {
				c[0] = append(c[0], fmt.Sprint(cell, block.ID()))
			}
			if chest, placed := w.ChestAt(cell); placed {
				c[1] = append(c[1], chest.ID)
			}
			if stacks := w.Ground(cell); len(stacks) > 0 {
				c[2] = append(c[2], engine.Pile{Cell: cell, Stacks: stacks}.Describe().String())
			}
			c[3] = append(c[3], entities[cell]...)
		}
	}
	return c
}

func TestAnAreaHoldsWhatItsCellsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w := scatter(t, random)
	for range 100 {
		a := engine.Area{X: random.IntN(170) - 10, Y: random.IntN(20) - 3, Width: random.IntN(100) - 2, Height: random.IntN(16) - 1}
		require.Equal(t, contentsByCell(w, a), contentsIn(w, a), "%+v", a)
	}
	whole := contentsByCell(w, engine.Area{Width: scatterWidth, Height: scatterHeight})
	for _, list := range whole {
		require.NotEmpty(t, list)
	}
	const far = 1 << 30
	for a, want := range map[engine.Area]contents{
		{X: 0, Y: 0, Width: math.MaxInt, Height: math.MaxInt}:                      whole,
		{X: -far, Y: -far, Width: far + scatterWidth, Height: far + scatterHeight}: whole,
		{X: -far, Y: 0, Width: far, Height: scatterHeight}:                         {},
		{X: math.MaxInt, Y: 0, Width: math.MaxInt, Height: scatterHeight}:          {},
		{X: math.MinInt, Y: 0, Width: math.MaxInt, Height: scatterHeight}:          {},
		{X: math.MinInt, Y: 0, Width: math.MinInt, Height: scatterHeight}:          {},
	} {
		assert.True(t, assert.ObjectsAreEqual(want, contentsIn(w, a)), "%+v", a)
	}
}

func firstOf[T any](all iter.Seq[T]) (first T) {
	for first = range all {
		break
	}
	return first
}

func TestGoingThroughAnAreaCanStopAndChangesNothing(t *testing.T) {
	w, all := scatter(t, rand.New(rand.NewPCG(3, 4))), engine.Area{Width: scatterWidth, Height: scatterHeight}
	want := contentsIn(w, all)
	for cell, block := range w.BlocksIn(all) {
		assert.Equal(t, want[0][0], fmt.Sprint(cell, block.ID()))
		break
	}
	assert.Equal(t, want[1][0], firstOf(w.ChestsIn(all)).ID)
	assert.Equal(t, want[3][0], firstOf(w.EntitiesIn(all)).Describe().String())
	firstOf(w.PilesIn(all)).Stacks[0] = stack("wood", 9)
	assert.Equal(t, want, contentsIn(w, all))
}
