package packtest

import (
	"iter"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Fault is something that no request should lead to: a script that fails, or an invariant that is broken.
type Fault struct {
	What      string // such as "a script failed in the follow-up payday"
	Invariant string // as "pack:name", if one is broken
	Cause     *engine.Rejection
}

// Key is the same for faults that are likely to be one bug. It is the invariant, or the line that failed.
// A budget may run out on any line of a loop, so there it is the file.
func (f *Fault) Key() string {
	if f.Invariant != "" {
		return f.Invariant
	}
	place, _, _ := strings.Cut(f.Cause.Message, ": ")
	if f.Cause.Code == engine.ScriptLimit && f.Cause.File != "" {
		return f.Cause.File
	}
	return place
}

func isCrash(code engine.Code) bool { return code == engine.ScriptError || code == engine.ScriptLimit }

// A crash is a script's failure, with its place among a request's results.
type crash struct {
	Fault
	result int // 0 for the request's own, and from 1 for its follow-ups
	event  int // from 1, or 0 if the result itself is the failure
}

// crashes yields the failures of scripts in a request's result and those of its follow-ups.
func crashes(results []engine.Result) iter.Seq[crash] {
	return func(yield func(crash) bool) {
		for i := range results {
			result := &results[i]
			if isCrash(result.Code()) && !yield(crash{Fault{What: failedIn(result), Cause: result.Rejection}, i, 0}) {
				return
			}
			for j := range result.Events {
				failure := result.Events[j].Failure
				if failure != nil && !yield(crash{Fault{What: failedIn(result) + " and was passed over", Cause: failure}, i, j + 1}) {
					return
				}
			}
		}
	}
}

func failedIn(result *engine.Result) string {
	if result.FollowUp {
		return "a script failed in the follow-up " + result.Request.Type()
	}
	return "a script failed"
}

// Crashes returns the failures of scripts in a request's result and those of its follow-ups.
func Crashes(results []engine.Result) (faults []*Fault) {
	for c := range crashes(results) {
		if !slices.ContainsFunc(faults, func(known *Fault) bool { return known.Key() == c.Key() }) {
			faults = append(faults, &c.Fault)
		}
	}
	return faults
}

// BrokenInvariant returns the first invariant that a state breaks, or nil.
func BrokenInvariant(world engine.WorldState) *Fault {
	name, failure := world.CheckInvariants()
	if failure == nil {
		return nil
	}
	return &Fault{What: `the invariant "` + name + `" is broken`, Invariant: name, Cause: failure}
}
