package engine

import (
	"maps"
	"slices"
)

// An invariant is a pack's claim about every state.
type invariant struct {
	name string // "pack:name"
	hook Hook
}

func listInvariants(pack PackDef) (list []invariant) {
	for _, name := range slices.Sorted(maps.Keys(pack.Invariants)) {
		list = append(list, invariant{pack.Name + ":" + name, Hook{pack.Name, pack.Invariants[name]}})
	}
	return list
}

// CheckInvariants runs the packs' invariants, each on the budget of a request. It returns the first that
// fails, as "pack:name", with the reason. No request runs them, so they are for tests.
func (w WorldState) CheckInvariants() (name string, failure *Rejection) {
	for i := range w.config.rules.packs {
		for _, claim := range w.config.rules.packs[i].invariants {
			tx := w.consultation(w.config.perRequest.Budget)
			_, err := tx.callAs(&claim.hook, &Call{}, true)
			if err != nil {
				return claim.name, asRejection(err)
			}
		}
	}
	return "", nil
}
