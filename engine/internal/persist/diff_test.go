package persist_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

func TestAMapPlusItsDiffIsTheOtherMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var current persist.Map[int, int]
	patched := map[int]int{}
	for step := range 3000 {
		old := current
		for range 1 + random.IntN(3) {
			if key := random.IntN(3000); random.IntN(4) == 0 {
				current = current.Delete(key)
			} else {
				current = current.Set(key, step)
			}
		}
		for key, pair := range persist.Diff(old, current) {
			delete(patched, key)
			if pair.New != nil {
				patched[key] = *pair.New
			}
		}
		require.True(t, maps.Equal(patched, maps.Collect(current.All())), "step %d", step)
	}
}
