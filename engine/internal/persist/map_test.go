package persist_test

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

func encode(b []byte, key, value int) ([]byte, bool) {
	return binary.AppendVarint(binary.AppendVarint(b, int64(key)), int64(value)), true
}

func requireSame(t *testing.T, want map[int]int, got persist.Map[int, int], start int) {
	t.Helper()
	keys := slices.Sorted(maps.Keys(want))
	require.Equal(t, len(want), got.Len())
	require.Equal(t, keys, slices.Collect(got.Keys()))
	require.Equal(t, want, maps.Collect(got.All()))

	first, _, hasFirst := got.First()
	last, _, _ := got.Last()
	require.Equal(t, len(keys) > 0, hasFirst)
	if hasFirst {
		require.Equal(t, []int{keys[0], keys[len(keys)-1]}, []int{first, last})
	}

	from, _ := slices.BinarySearch(keys, start)
	var tail []int
	for key := range got.From(start) {
		tail = append(tail, key)
	}
	require.True(t, slices.Equal(keys[from:], tail), "from %d", start)

	values := make([]int, len(keys))
	for i, key := range keys {
		values[i] = want[key]
	}
	built := persist.FromSorted(keys, values)
	require.Equal(t, built.AppendDigest(nil, 0, encode), got.AppendDigest(nil, 0, encode), "the digest depends on the tree's shape")
	require.Equal(t, got.Set(start, 1).Delete(first).AppendDigest(nil, 0, encode), built.Set(start, 1).Delete(first).AppendDigest(nil, 0, encode))
}

func TestEveryVersionAgreesWithAGoMap(t *testing.T) {
	for seed, span := range []int{4, 60, 3000} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var m persist.Map[int, int]
		model := map[int]int{}
		var versions []persist.Map[int, int]
		var models []map[int]int
		for step := range 30_000 {
			key, growing := random.IntN(span), step < 8000
			if growing && random.IntN(4) > 0 {
				m, model[key] = m.Set(key, step), step
			} else {
				m = m.Delete(key)
				delete(model, key)
			}
			key = random.IntN(span)
			got, ok := m.Get(key)
			if want, present := model[key]; got != want || ok != present || m.Has(key) != present {
				t.Fatalf("seed %d, step %d: key %d holds %d, want %d", seed, step, key, got, want)
			}
			if step%1000 == 0 {
				versions, models = append(versions, m), append(models, maps.Clone(model))
			}
		}
		for i := range versions {
			requireSame(t, models[i], versions[i], random.IntN(span))
		}
	}
}

func TestDigestSeesValuesAndOrder(t *testing.T) {
	valuesOnly := func(b []byte, _, value int) ([]byte, bool) { return encode(b, 0, value) }
	digest := func(values ...int) []byte {
		return persist.FromSorted([]int{1, 2, 3}, values).AppendDigest(nil, 0, valuesOnly)
	}
	require.Equal(t, digest(7, 8, 9), digest(7, 8, 9))
	require.NotEqual(t, digest(7, 8, 9), digest(8, 7, 9))
	require.NotEqual(t, digest(7, 8, 9), digest(7, 8, 0))
}

func TestDigestEncodesOnlyWhatChangedOrAges(t *testing.T) {
	const ageing = 5000
	var m persist.Map[int, int]
	for i := range 10_000 {
		m = m.Set(i, i)
	}
	encoded := func(m persist.Map[int, int], epoch int64) (count int) {
		m.AppendDigest(nil, epoch, func(b []byte, key, value int) ([]byte, bool) {
			count++
			b, _ = encode(b, key, value)
			return b, key != ageing
		})
		return count
	}
	require.Equal(t, 10_000, encoded(m, 0))
	require.Zero(t, encoded(m, 0))
	require.InDelta(t, 16, encoded(m.Set(7, 0), 0), 15, "one leaf")
	require.InDelta(t, 16, encoded(m, 1), 15, "the leaf of the ageing entry")
}
