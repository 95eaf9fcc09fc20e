package engine

import "fmt"

// Revision numbers the engine's rules, scripts' prices included. It goes up with any change that makes the
// same requests on the same state give other results or another hash. A world can run under any earlier
// one, so that a log of requests replays as it ran; see [ReadWorld].
const Revision = 2

// A revision answers for every rule of this package that has changed. The one price that has is in scripting/detach.go.
type revision int

// limitsMemory reports whether the setting world_memory exists.
func (r revision) limitsMemory() bool { return r >= 2 }

// limitsApply reports whether effects' scripts have a budget in ticks, deaths and loads.
func (r revision) limitsApply() bool { return r >= 2 }

// refusesLookalikes reports whether names with the same plain form are duplicates.
func (r revision) refusesLookalikes() bool { return r >= 2 }

func checkRevision(n int) error {
	if n < 1 || n > Revision {
		return fmt.Errorf("it ran under revision %d of the engine's rules, and this version has 1 to %d; use a later version", n, Revision)
	}
	return nil
}

// Revision returns the revision of the rules that the world runs under. It is no part of the state, and
// is the latest unless [ReadWorld] was given another.
func (w WorldState) Revision() int { return int(w.config.revision) }
