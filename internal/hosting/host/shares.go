package host

import (
	"cmp"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// share works out one server's part in evening out the worlds: how many more it should have, or else a taker for
// each that it has too many. All servers reach the same plan from the same census, so none is given more than its share.
func share(servers []store.Server, worlds int, self string) (room int, takers []string) {
	servers = slices.SortedFunc(slices.Values(servers), func(a, b store.Server) int {
		return cmp.Or(cmp.Compare(b.Worlds, a.Worlds), cmp.Compare(a.ID, b.ID)) // the fullest keep what does not divide
	})
	left := 0
	for _, s := range servers {
		if !s.Draining {
			left++
		} else if s.Wants != "" {
			worlds -= s.Worlds // on its way out of the store
		}
	}
	var vacancies []string
	var first, surplus, given int
	for _, s := range servers {
		due := 0
		if s.Wants != "" {
			continue
		} else if !s.Draining {
			due = (worlds + left - 1) / left
			worlds, left = worlds-due, left-1
		}
		over := max(s.Worlds-due, 0)
		under := max(due-s.Worlds, 0)
		if s.ID == self {
			first, surplus, room = given, over, under
		}
		given += over
		vacancies = append(vacancies, slices.Repeat([]string{s.ID}, under)...)
	}
	return room, vacancies[min(first, len(vacancies)):min(first+surplus, len(vacancies))]
}
