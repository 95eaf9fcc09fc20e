package engine_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// A step is one request handled in random play.
type step struct {
	name          string // the game and the step's number
	enqueued      []engine.Request
	before, after engine.WorldState // before has the enqueued requests
	result        engine.Result
}

// randomGame plays a new game whose settings follow from the seed. In half of them, requests come in bursts.
func randomGame(seed uint64) (start engine.WorldState, steps []step) {
	start = yard(fmt.Sprintf(`{"strict_movement":%t,"pause_when_empty":%t}`, seed&1 == 0, seed&2 == 0))
	w, generator := start, randomplay.NewModding(seed, "mod")
	for i := range 400 {
		s := step{name: fmt.Sprintf("seed %d, step %d", seed, i)}
		if !w.HasRequests() || w.Paused() {
			for range 1 + int(seed&4)*(i%3) {
				s.enqueued = append(s.enqueued, generator.Request(w))
			}
		}
		s.before = enqueue(w, s.enqueued...)
		w, s.result = s.before.ProcessNextRequest()
		s.after = w
		steps = append(steps, s)
	}
	return start, steps
}

func enqueue(w engine.WorldState, requests ...engine.Request) engine.WorldState {
	for _, request := range requests {
		w = w.Enqueue(request)
	}
	return w
}

const games = 8

func eachGame(check func(start engine.WorldState, steps []step)) {
	for seed := range uint64(games) {
		check(randomGame(seed))
	}
}

func eachStep(check func(step)) {
	eachGame(func(_ engine.WorldState, steps []step) {
		for _, s := range steps {
			check(s)
		}
	})
}

func TestRandomPlayReachesEverything(t *testing.T) {
	seen := counts{}
	eachStep(func(s step) {
		switch r := s.result; {
		case !r.Handled():
			seen["pause"]++
		case r.FollowUp:
			seen["death"]++
		case r.OK():
			seen[r.Request.Type()]++
		default:
			seen[string(r.Code())]++
		}
	})
	for _, what := range append(rules.RequestTypes(), "pause", "death", "bad_request", "script_error", "too_far", "blocked") {
		assert.GreaterOrEqual(t, seen[what], 3, what)
	}
}

func TestOldStatesNeverChange(t *testing.T) {
	for seed := range uint64(games) {
		var readers sync.WaitGroup
		var checks []func()
		w, generator := yard(`{}`), randomplay.New(seed)
		for i := range 120 {
			old, text := w, saved(w)
			check := func() { assert.Equal(t, text, saved(old), "seed %d, step %d", seed, i) }
			checks = append(checks, check)
			readers.Go(func() {
				branch, _ := submit(old, randomplay.New(uint64(i)).Request(old))
				assert.Len(t, branch.Hash(), 32)
				check()
			})
			w, _ = submit(w, generator.Request(w))
			w.Hash()
		}
		readers.Wait()
		for _, check := range checks {
			check()
		}
	}
}

func TestRejectionsAndInspectionsChangeOnlyTheQueue(t *testing.T) {
	withoutQueue := func(w engine.WorldState) string {
		text, _, _ := strings.Cut(strings.TrimSuffix(saved(w), "}"), `,"queue":`)
		_, text, _ = strings.Cut(text, ",") // the format, which a waiting request can raise
		return text
	}
	eachStep(func(s step) {
		if _, inspect := s.result.Request.(engine.Inspect); !inspect && s.result.OK() {
			return
		}
		require.Equal(t, withoutQueue(s.before), withoutQueue(s.after), s.name)
		require.Empty(t, s.result.Events, s.name)
		if s.result.Handled() {
			require.Equal(t, s.before.Waiting()-1, s.after.Waiting(), s.name)
		}
	})
}

func addContents(total counts, chest engine.Chest) {
	for _, stack := range chest.Stacks() {
		addStack(total, stack)
	}
}

func addStack(total counts, stack engine.ItemStack) {
	total[stack.Item().ID()] += stack.Count()
	addContents(total, stack.Contents())
}

// census counts every item in the world but those of one player.
func census(w engine.WorldState, except string) counts {
	total := counts{}
	for _, block := range w.Blocks() {
		total[block.ID()]++
	}
	for chest := range w.Chests() {
		addContents(total, chest.Contents)
	}
	for pile := range w.Piles() {
		for _, stack := range pile.Stacks {
			addStack(total, stack)
		}
	}
	for _, p := range append(w.Players(), w.AbsentPlayers()...) {
		for item, count := range p.ItemCounts() {
			if p.ID() != except {
				total[item] += count
			}
		}
	}
	return total
}

func TestItemsAreConserved(t *testing.T) {
	eachStep(func(s step) {
		want, equipped := census(s.before, ""), ""
		if s.result.OK() {
			switch r := s.result.Request.(type) {
			case engine.Craft:
				recipe := found(rules.Recipe(r.Recipe))
				for _, input := range recipe.Inputs() {
					want[input.Item.ID()] -= input.Count
				}
				want[recipe.Output().Item().ID()] += recipe.Output().Count()
			case engine.Consume:
				want[found(s.before.Player(r.Actor)).Cursor().Item().ID()]--
			case engine.Join:
				if specs, given := r.Inventory.Get(); given {
					want, equipped = census(s.before, r.Actor), r.Actor
					for i, spec := range specs {
						got, _ := found(s.after.Player(r.Actor)).Inventory().Slot(i)
						require.True(t, must(rules.Stack(spec)).Equal(got), s.name)
					}
				}
			}
		}
		maps.DeleteFunc(want, func(_ string, count int) bool { return count == 0 })
		require.Equal(t, want, census(s.after, equipped), s.name)
	})
}

func TestSavesSplitARunAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	eachGame(func(w engine.WorldState, steps []step) {
		for _, s := range steps {
			w = enqueue(w, s.enqueued...)
			if random.IntN(6) == 0 {
				require.Equal(t, saved(s.before), saved(w), s.name)
				w = reloaded(w, rules)
			}
			var result engine.Result
			w, result = w.ProcessNextRequest()
			require.Equal(t, string(s.result.AppendJSON(nil)), string(result.AppendJSON(nil)), s.name)
			require.Equal(t, s.after.Hash(), w.Hash(), s.name)
		}
	})
}

func TestHashesAreEqualExactlyWhenSavesAre(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	hashOf, saveOf := map[string]string{}, map[string]string{}
	eachGame(func(_ engine.WorldState, steps []step) {
		for n, i := range random.Perm(len(steps)) { // old states after newer ones too
			s := steps[i]
			hash, text := s.after.Hash(), saved(s.after)
			require.Equal(t, cmp.Or(hashOf[text], hash), hash, s.name)
			require.Equal(t, cmp.Or(saveOf[hash], text), text, s.name)
			hashOf[text], saveOf[hash] = hash, text
			if n%5 == 0 {
				require.Equal(t, reloaded(s.after, rules).Hash(), hash, s.name)
			}
		}
	})
}

func TestSubmitIsEnqueueThenProcessAll(t *testing.T) {
	eachGame(func(w engine.WorldState, steps []step) {
		for _, s := range steps {
			for _, request := range s.enqueued {
				want, wantResults := w.Enqueue(request).ProcessAll()
				var results []engine.Result
				w, results = submit(w, request)
				require.Equal(t, summary(wantResults), summary(results), s.name)
				require.Equal(t, want.Hash(), w.Hash(), s.name)
			}
		}
	})
}

func TestInvariantsHold(t *testing.T) {
	eachStep(func(s step) { require.Empty(t, brokenInvariants(s.after), s.name) })
}

func brokenInvariants(w engine.WorldState) (broken []string) {
	holds := func(condition bool, what string) {
		if !condition {
			broken = append(broken, what)
		}
	}
	seen := map[string]bool{}
	unique := func(label string) {
		holds(!seen[label], "unique "+label)
		seen[label] = true
	}
	var fits func(chest engine.Chest, depth int)
	fits = func(chest engine.Chest, depth int) {
		for _, s := range chest.Stacks() {
			holds(s.Count() <= s.Item().MaxStack() && chest.Accepts(s.Item()) && depth <= engine.MaxChestDepth, "stack fits")
			fits(s.Contents(), depth+1)
		}
	}
	entities := slices.Collect(w.Entities())
	holds(len(entities) == len(slices.Collect(w.EntitiesNear(at(0, 0), 100))), "every entity is found by place")
	for _, e := range entities {
		unique("ID " + e.ID())
		_, blocked := w.BlockAt(e.Position())
		p, stats := e.Position(), e.Stats()
		holds(!blocked && p.X >= 0 && p.Y >= 0 && p.X < float64(w.Width()) && p.Y < float64(w.Height()), "stands in an empty cell")
		holds(e.HP() >= 0 && e.HP() <= stats.MaxHP && (!e.IsDead() || w.HasRequests()), "HP")
		holds(stats.MaxHP >= 1 && min(stats.Attack, stats.Defense) >= 0 && min(stats.Speed, stats.Reach) >= 0, "stats")
		for _, effect := range e.Effects() {
			holds(effect.Duration > 0, "effects have time left")
			unique(fmt.Sprint(e.ID(), effect.Effect.ID(), effect.Value))
		}
	}
	for _, p := range w.AbsentPlayers() {
		unique("ID " + p.ID())
	}
	for _, p := range append(w.Players(), w.AbsentPlayers()...) {
		unique("name " + p.Name())
		for _, slots := range []engine.Chest{p.Inventory(), p.Weapon(), p.Armor(), p.Equipment()} {
			fits(slots, 0)
		}
	}
	for chest := range w.Chests() {
		unique("ID " + chest.ID)
		holds(found(w.Block(chest.Cell)) == chest.Item, "a chest fills its cell")
		fits(chest.Contents, 1)
	}
	for pile := range w.Piles() {
		holds(len(pile.Stacks) > 0 && !slices.ContainsFunc(pile.Stacks, engine.ItemStack.IsEmpty), "a pile has no gaps")
	}
	return broken
}
