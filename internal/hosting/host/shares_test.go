package host

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func TestServersThatEachDoTheirPartEndUpEven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		ownerless := random.IntN(2) * random.IntN(20)
		servers, worlds := []store.Server{{ID: "mover", Draining: true, Wants: "w", Worlds: 1}}, 1+ownerless
		for i := range 1 + random.IntN(8) {
			s := store.Server{ID: fmt.Sprint(i), Draining: i > 0 && random.IntN(5) == 0, Worlds: random.IntN(2) * random.IntN(12)}
			servers, worlds = append(servers, s), worlds+s.Worlds
		}
		given, taken, rooms := map[string]int{}, map[string]int{}, map[string]int{}
		for _, s := range servers {
			room, takers := share(servers, worlds, s.ID)
			require.False(t, room > 0 && len(takers) > 0, "%+v", servers)
			rooms[s.ID], given[s.ID] = room, len(takers)
			for _, taker := range takers {
				taken[taker]++
			}
		}
		require.Zero(t, given["mover"]+rooms["mover"])
		var ends []int
		for _, s := range servers[1:] {
			require.LessOrEqual(t, taken[s.ID], rooms[s.ID], "%+v", servers)
			ownerless -= rooms[s.ID] - taken[s.ID]
			end := s.Worlds - given[s.ID] + rooms[s.ID]
			if s.Draining {
				require.Zero(t, end, "%+v", servers)
			} else {
				ends = append(ends, end)
			}
		}
		require.Zero(t, ownerless, "%+v", servers)
		require.LessOrEqual(t, slices.Max(ends)-slices.Min(ends), 1, "%+v", servers)
	}
}
