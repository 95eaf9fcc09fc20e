package host

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// What a world keeps of failures, in bytes.
const (
	maxFailures    = 64 << 10
	maxFailureText = 4 << 10 // a message, a file's name or a traceback
)

// Scripts is what a world's scripts have done since this server opened it or reloaded its packs. Replays are left out.
type Scripts struct {
	Since    Since             `json:"since"`
	Failures []Failure         `json:"failures"` // one for each place and hook, oldest first
	Profile  []scripting.Usage `json:"profile"`
}

// Since is when the counting began.
type Since struct {
	Seq    uint64    `json:"seq"`
	Time   time.Time `json:"time"`
	Reload bool      `json:"reload"` // or else the world was opened
}

// A Failure is a script's error or limit, however often it has happened.
type Failure struct {
	Seq       uint64      `json:"seq"` // of the last time
	Count     int         `json:"count"`
	Code      engine.Code `json:"code"`
	Error     string      `json:"error"`
	File      string      `json:"file,omitzero"`
	Line      int         `json:"line,omitzero"`
	Traceback string      `json:"traceback,omitzero"`
}

// A scriptRecord is about the states that have its tally as their mark: the live ones, under the current packs.
type scriptRecord struct {
	mu       sync.Mutex
	tally    *scripting.Tally
	since    Since
	failures []Failure
}

// restart forgets all, and returns the state marked so that it and those after it are counted.
func (r *scriptRecord) restart(state history.State, reload bool) history.State {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tally = state.Packs.NewTally()
	r.since = Since{state.Seq, time.Now().UTC().Truncate(time.Second), reload}
	r.failures = nil
	state.World = state.World.Marked(r.tally)
	return state
}

// Uncounted returns a live state as a past one is: what runs on it does not show in [World.Scripts].
func Uncounted(state history.State) history.State {
	state.World = state.World.Marked(nil)
	return state
}

// Scripts returns the failures and the steps of the world's scripts.
func (w *World) Scripts() Scripts {
	r := &w.scripts
	r.mu.Lock()
	defer r.mu.Unlock()
	return Scripts{r.since, slices.Clone(r.failures), r.tally.Profile()}
}

func (w *World) noteFailures(state history.State, result *engine.Result) {
	if result.Rejection != nil {
		w.NoteFailure(state, result.Rejection)
	}
	for i := range result.Events {
		if failure := result.Events[i].Failure; failure != nil {
			w.noteFailure(state, failure)
		}
	}
}

// NoteFailure records that a script failed on a state, also outside any request, as a view or a console may.
// It ignores an error that is no *engine.Rejection with the code of a script's error or limit, and a state that
// is from [World.At] or from before a reload. Any goroutine may call it.
func (w *World) NoteFailure(state history.State, err error) {
	r, rejected := errors.AsType[*engine.Rejection](err)
	if rejected && (r.Code == engine.ScriptError || r.Code == engine.ScriptLimit) {
		w.noteFailure(state, r)
	}
}

// noteFailure logs each once, so that a hook which fails on every tick does not flood the log.
func (w *World) noteFailure(state history.State, cause *engine.Rejection) {
	r := &w.scripts
	r.mu.Lock()
	defer r.mu.Unlock()
	if state.World.Mark() != r.tally {
		return
	}
	failure := Failure{state.Seq, 1, cause.Code, clip(cause.Message), clip(cause.File), cause.Line, clip(cause.Traceback)}
	i := slices.IndexFunc(r.failures, failure.repeats)
	if i >= 0 {
		failure.Count += r.failures[i].Count
		r.failures = slices.Delete(r.failures, i, i+1)
	} else {
		w.log.Warn("a script failed", "seq", state.Seq, "code", cause.Code, "error", failure.Error)
	}
	r.failures = append(r.failures, failure)
	bytes := 0
	for i, kept := range slices.Backward(r.failures) {
		bytes += kept.bytes()
		if bytes > maxFailures {
			r.failures = slices.Delete(r.failures, 0, i+1)
			break
		}
	}
}

// repeats reports whether two failures are at one line, and were reached from one line of one hook.
func (f *Failure) repeats(other Failure) bool {
	return f.File == other.File && f.Line == other.Line && f.outermostCall() == other.outermostCall()
}

func (f *Failure) outermostCall() string {
	return f.Traceback[strings.LastIndexByte(f.Traceback, '\n')+1:]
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
