package host

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Failure is a script's error or limit, however often it has happened since the world opened.
type Failure struct {
	Seq       uint64      `json:"seq"` // of the last time
	Count     int         `json:"count"`
	Code      engine.Code `json:"code"`
	Error     string      `json:"error"`
	File      string      `json:"file,omitzero"`
	Line      int         `json:"line,omitzero"`
	Traceback string      `json:"traceback,omitzero"`
}

// Failures returns the latest failures of scripts, one for each place, oldest first.
func (f *Feed) Failures() []Failure {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.failures)
}

func (w *World) noteFailures(seq uint64, result *engine.Result) {
	if code := result.Code(); code == engine.ScriptError || code == engine.ScriptLimit {
		w.noteFailure(seq, result.Rejection)
	}
	for i := range result.Events {
		if failure := result.Events[i].Failure; failure != nil {
			w.noteFailure(seq, failure)
		}
	}
}

// noteFailure logs each place once, so that a hook which fails on every tick does not flood the log.
func (w *World) noteFailure(seq uint64, r *engine.Rejection) {
	f := w.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	failure := Failure{seq, 1, r.Code, r.Message, r.File, r.Line, r.Traceback}
	if i := slices.IndexFunc(f.failures, func(old Failure) bool { return old.File == r.File && old.Line == r.Line }); i >= 0 {
		failure.Count += f.failures[i].Count
		f.failures = slices.Delete(f.failures, i, i+1)
	} else {
		w.log.Warn("a script failed", "seq", seq, "code", r.Code, "error", r.Message)
	}
	f.failures = appendRecent(f.failures, maxFailures, failure)
}
