package scripting

import "github.com/sandboxctl/sandboxctl/scripting/internal/vm"

// Coverage counts how often each part of some packs' Lua has run. It changes no result and no price.
// The zero Coverage is ready for [Options], and is not safe for concurrent use.
//
// A file is named by its pack's name, a slash, and its path within the pack.
type Coverage struct{ counts vm.Coverage }

// Lines returns, for each file that has been compiled, how often each of its lines with code has run.
func (c *Coverage) Lines() map[string]map[int]int { return c.counts.Lines() }

// A Spot is one instruction. A line has several, so spots tell the branches within a line apart.
type Spot struct{ spot vm.Spot }

// Discovered returns the spots that have run for the first time since the last call, and the ends of the loops
// that have gone round more often than between any two calls before.
func (c *Coverage) Discovered() (spots []Spot) {
	for _, spot := range c.counts.Discovered() {
		spots = append(spots, Spot{spot})
	}
	return spots
}

// File returns the file that the spot is in.
func (s Spot) File() string { return s.spot.File() }

// Runs returns how often the spot has run.
func (s Spot) Runs() int { return s.spot.Runs() }

// Unreached counts the spots in the same function that have never run.
func (s Spot) Unreached() int { return s.spot.Unreached() }
