package economy_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/economy"
)

const tag = "#even"

func itemID(n int) string { return "i" + strconv.Itoa(n) }

// loopsIn takes recipes over some materials, of which the first and the third have the tag.
func loopsIn(t *testing.T, items int, recipes []engine.RecipeDef) []economy.Finding {
	t.Helper()
	content := engine.Content{Recipes: recipes}
	for n := range items {
		item := engine.ItemDef{ID: itemID(n), Kind: engine.KindMaterial}
		if n == 0 || n == 2 {
			item.Tags = []string{tag[1:]}
		}
		content.Items = append(content.Items, item)
	}
	rules, err := engine.NewGameRules(content)
	require.NoError(t, err)
	return economy.Loops(rules, func(a, b economy.Definition) int { return strings.Compare(a.ID, b.ID) })
}

func recipe(id string, inputs map[string]int, output, count int) engine.RecipeDef {
	return engine.RecipeDef{ID: id, Inputs: inputs, Output: itemID(output), Count: engine.Some(count)}
}

// gains reports whether crafting each recipe so many times uses up nothing and yields something.
func gains(recipes []engine.RecipeDef, times []int) bool {
	net := map[string]int{}
	for i, r := range recipes {
		net[r.Output] += times[i] * r.Count.Or(1)
		for input, count := range r.Inputs {
			net[input] -= times[i] * count
		}
	}
	total := 0
	for id, n := range net {
		if n < 0 && id != tag {
			return false
		}
		total += n
	}
	return total > 0 && net[itemID(0)]+net[itemID(2)]+net[tag] >= 0
}

// hasSmallLoop tries every way to craft each recipe a few times.
func hasSmallLoop(recipes []engine.RecipeDef, times []int) bool {
	const most = 4
	if len(times) == len(recipes) {
		return gains(recipes, times)
	}
	for n := range most + 1 {
		if hasSmallLoop(recipes, append(times, n)) {
			return true
		}
	}
	return false
}

var craftStep = regexp.MustCompile(`craft "r(\d)" (?:once|(\d+) times)`)

func TestLoopsAgreeWithBruteForce(t *testing.T) {
	const items = 4
	seen := map[int]int{} // loops by their number of recipes
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		var recipes []engine.RecipeDef
		for i := range 2 + random.IntN(4) {
			output := random.IntN(items)
			inputs := map[string]int{}
			for range 1 + random.IntN(2) {
				inputs[itemID((output+1+random.IntN(items-1))%items)] = 1 + random.IntN(2)
			}
			if random.IntN(5) == 0 {
				inputs[tag] = 1
			}
			recipes = append(recipes, recipe(fmt.Sprint("r", i), inputs, output, 1+random.IntN(4)))
		}
		findings := loopsIn(t, items, recipes)
		rest := slices.Clone(recipes)
		for _, finding := range findings {
			times := make([]int, len(recipes))
			var members []engine.RecipeDef
			for _, step := range craftStep.FindAllStringSubmatch(finding.Message, -1) {
				i, _ := strconv.Atoi(step[1])
				times[i], _ = strconv.Atoi(cmp.Or(step[2], "1"))
				members = append(members, recipes[i])
			}
			require.True(t, gains(recipes, times), "seed %d: %s", seed, finding.Message)
			for i := range members {
				fewer := slices.Delete(slices.Clone(members), i, i+1)
				require.False(t, hasSmallLoop(fewer, nil), "seed %d: not minimal: %s", seed, finding.Message)
			}
			seen[len(members)]++
			rest = slices.DeleteFunc(rest, func(r engine.RecipeDef) bool { return r.ID == finding.ID })
		}
		require.False(t, hasSmallLoop(rest, nil), "seed %d: a loop was missed", seed)
		if len(findings) == 0 {
			seen[0]++
		}
	}
	for _, size := range []int{0, 2, 3} {
		assert.Greater(t, seen[size], 20, "the cases are too much alike: %v", seen)
	}
}

func TestALongRingIsJudgedExactly(t *testing.T) {
	// Half of the steps multiply by 64/63, and the others by 63/64.
	const size = 40
	var ring []engine.RecipeDef
	for n := range size {
		takes := 63 + n/(size/2)
		ring = append(ring, recipe(fmt.Sprint("r", n), map[string]int{itemID(n): takes}, (n+1)%size, 127-takes))
	}
	assert.Empty(t, loopsIn(t, size, ring))
	ring[1].Inputs[itemID(1)]--
	findings := loopsIn(t, size, ring)
	require.Len(t, findings, 1)
	assert.Equal(t, size, strings.Count(findings[0].Message, "craft "))
}

func TestALargeLosslessEconomyIsSearchedWhole(t *testing.T) {
	const size = 500
	var recipes []engine.RecipeDef
	for n := 1; n < size; n++ {
		recipes = append(recipes,
			recipe(fmt.Sprint("pack", n), map[string]int{itemID(n / 2): 9}, n, 1),
			recipe(fmt.Sprint("unpack", n), map[string]int{itemID(n): 1}, n/2, 9))
	}
	assert.Empty(t, loopsIn(t, size, recipes))
	recipes[701].Count = engine.Some(10)
	findings := loopsIn(t, size, recipes)
	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].Message, `craft "pack351"`)
	assert.Equal(t, "unpack351", findings[0].ID)
}

func TestTheSearchSaysWhenItStops(t *testing.T) {
	const size = 400
	random := rand.New(rand.NewPCG(1, 0))
	var recipes []engine.RecipeDef
	for n := range 4 * size {
		inputs := map[string]int{}
		for range 6 {
			inputs[itemID(random.IntN(size))] = 1 + random.IntN(20)
		}
		recipes = append(recipes, recipe(fmt.Sprint("r", n), inputs, n%size, 30+random.IntN(34)))
	}
	findings := loopsIn(t, size, recipes)
	require.NotEmpty(t, findings)
	assert.Contains(t, findings[len(findings)-1].Message, "stopped at its limit")
}
