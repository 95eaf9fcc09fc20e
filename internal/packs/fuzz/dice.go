package fuzz

import "math/rand/v2"

// dice make every choice of a search.
type dice struct{ *rand.Rand }

// chance is true so many times in a hundred.
func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// pick returns the zero value for an empty list.
func pick[T any](d dice, list []T) (item T) {
	if len(list) > 0 {
		item = list[d.IntN(len(list))]
	}
	return item
}

// pickWeighted takes a list that is not empty, and positive weights.
func pickWeighted[T any](d dice, list []T, weight func(T) int) T {
	total := 0
	for _, item := range list {
		total += weight(item)
	}
	left := d.IntN(total)
	for _, item := range list {
		left -= weight(item)
		if left < 0 {
			return item
		}
	}
	panic("fuzz: a weight changed while it was used")
}
