package persist_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

func TestEveryBufferedVersionAgreesWithAGoMap(t *testing.T) {
	for seed, c := range []struct {
		span int
		room int16
	}{{4, 1}, {60, 7}, {3000, 32}, {3000, 2000}} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		b := persist.Buffered[int, int]{}.Gathering(c.room)
		model := map[int]int{}
		var versions []persist.Buffered[int, int]
		var models []map[int]int
		for step := range 30_000 {
			key := random.IntN(c.span)
			if step%3000 < 1000 { // a pass in order
				key = step % c.span
			}
			if step < 12_000 && random.IntN(4) > 0 {
				b, model[key] = b.Set(key, step), step
			} else {
				b = b.Delete(key)
				delete(model, key)
			}
			key = random.IntN(c.span)
			got, ok := b.Get(key)
			want, present := model[key]
			if got != want || ok != present {
				t.Fatalf("seed %d, step %d: key %d holds %d, want %d", seed, step, key, got, want)
			}
			if step%997 == 0 {
				versions, models = append(versions, b), append(models, maps.Clone(model))
			}
		}
		for i, version := range versions {
			requireSame(t, models[i], version.Map(), random.IntN(c.span))
		}
	}
}
