package host

import (
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// What a feed keeps of failures, in bytes.
const (
	maxFailures    = 64 << 10
	maxFailureText = 4 << 10 // a message, a file's name or a traceback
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
	failure := Failure{seq, 1, r.Code, clip(r.Message), clip(r.File), r.Line, clip(r.Traceback)}
	if i := slices.IndexFunc(f.failures, func(old Failure) bool { return old.File == failure.File && old.Line == r.Line }); i >= 0 {
		failure.Count += f.failures[i].Count
		f.failures = slices.Delete(f.failures, i, i+1)
	} else {
		w.log.Warn("a script failed", "seq", seq, "code", r.Code, "error", failure.Error)
	}
	f.failures = append(f.failures, failure)
	bytes := 0
	for i, kept := range slices.Backward(f.failures) {
		bytes += kept.bytes()
		if bytes > maxFailures {
			f.failures = slices.Delete(f.failures, 0, i+1)
			break
		}
	}
}

func (f *Failure) bytes() int {
	const failureBytes = 128
	return failureBytes + len(f.Error) + len(f.File) + len(f.Traceback)
}

// clip returns a copy of the start of a text, which keeps none of the rest alive.
func clip(text string) string {
	if len(text) <= maxFailureText {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:maxFailureText], "") + "…"
}
