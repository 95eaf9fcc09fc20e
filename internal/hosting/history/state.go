package history

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A State is a world after some input, with the packs that it then ran under.
type State struct {
	Seq   uint64
	World engine.WorldState
	Packs *Packs
}

// Save writes the state as a save file.
func (s State) Save(w io.Writer) error { return save.Write(w, s.Packs.Saved, s.World) }

// Stream is Save in little memory; see [save.Stream].
func (s State) Stream(w io.Writer) error { return save.Stream(w, s.Packs.JSON, s.World.WriteJSON) }

// ReadSave returns the state in a save file, at seq 0. Mistakes in its packs are a diag.Problems.
func (l *Library) ReadSave(text string) (state State, err error) {
	saved, err := save.Parse(text)
	if err != nil {
		return State{}, err
	}
	state.Packs, err = l.Load(saved.Packs)
	if err != nil {
		return State{}, err
	}
	state.World, err = l.load(state.Packs, engine.Revision, func(w io.Writer) error {
		_, err := io.Copy(w, engine.InSavedOrder(saved.World))
		return err
	})
	return state, err
}

// load opens the saved world that write writes, without ever holding all of its text.
func (l *Library) load(packs *Packs, revision int, write func(io.Writer) error) (_ engine.WorldState, err error) {
	defer memory.Catch(&err)
	r, w := io.Pipe()
	var writing sync.WaitGroup
	defer writing.Wait()
	defer r.Close()
	writing.Go(func() { w.CloseWithError(write(w)) })
	guarded := &guardedReader{Reader: r, gate: l.Gate}
	world, err := save.ReadWorld(packs.Set, guarded, revision)
	return world, cmp.Or(guarded.refusal, err)
}

// A guardedReader fails once memory is short. A few bytes of a save can be a great deal of world, so it asks often.
type guardedReader struct {
	io.Reader
	gate    scripting.Gate
	refusal error
}

func (g *guardedReader) Read(p []byte) (int, error) {
	if g.gate != nil {
		g.refusal = cmp.Or(g.refusal, g.gate.Check())
	}
	if g.refusal != nil {
		return 0, g.refusal
	}
	return g.Reader.Read(p)
}

// Under returns the state moved to other packs, exactly as a save would be. A migration that fails is a diag.Problems.
func (l *Library) Under(s State, packs *Packs) (State, error) {
	world, err := l.load(packs, s.World.Revision(), s.World.WriteJSON)
	return State{s.Seq, world, packs}, err
}

// AtRevision returns the state under a revision of the engine's rules. It too moves as a save would, so that
// a world which was opened by a later version replays across that moment.
func (l *Library) AtRevision(s State, revision int) (_ State, err error) {
	if revision == s.World.Revision() {
		return s, nil
	}
	if err := checkRevision(s.Seq, revision); err != nil {
		return s, err
	}
	s.World, err = l.load(s.Packs, revision, s.World.WriteJSON)
	return s, err
}

func checkRevision(seq uint64, revision int) error {
	if revision > engine.Revision {
		return fmt.Errorf("seq %d ran under revision %d of the engine's rules, and this version has up to %d; use a later version", seq, revision, engine.Revision)
	}
	return nil
}

// A Replay takes a state through entries.
type Replay struct {
	State
	Library *Library
	// Pinned ignores changes of packs, and rejects requests that its own do not understand.
	Pinned bool
	// Audited gives results their [engine.Audit].
	Audited bool

	text    []byte // of the last request, since they often repeat
	request engine.Request
}

// Apply runs the next entry under the revision that it was logged with, and hands each of its results to report.
func (r *Replay) Apply(e Entry, report func(engine.Result)) (err error) {
	defer memory.Catch(&err)
	if e.Seq != r.Seq+1 {
		return fmt.Errorf("the log is %w: seq %d follows %d", ErrDamaged, e.Seq, r.Seq)
	}
	r.Seq++
	r.State, err = r.Library.AtRevision(r.State, cmp.Or(e.Revision, r.World.Revision()))
	if err != nil {
		return err
	}
	if e.Packs != nil {
		return r.reload(e)
	}
	if !bytes.Equal(e.Request, r.text) || r.request == nil {
		r.text = e.Request
		r.request, err = r.World.Rules().ParseRequest(e.Request)
		if err != nil {
			// Other rules may not know it. The hash shows whether that matters.
			report(engine.Result{Request: engine.Custom{Name: "request"}, Rejection: &engine.Rejection{Code: engine.BadRequest, Message: err.Error()}})
			return nil
		}
	}
	if r.Audited {
		r.World = r.World.Audited()
	}
	r.World = r.World.SubmitNow(engine.Origin{}, r.request, report)
	return nil
}

func (r *Replay) reload(e Entry) error {
	if r.Pinned {
		return nil
	}
	packs, err := r.Library.loadJSON(e.Packs)
	if err == nil {
		r.State, err = r.Library.Under(r.State, packs)
	}
	r.request = nil
	if err != nil && !errors.Is(err, memory.ErrFull) {
		return fmt.Errorf("the log is %w: the packs of seq %d no longer load: %s", ErrDamaged, e.Seq, err.Error())
	}
	return err
}

// A Divergence is a replay that does not give the hash that was recorded. It is [ErrDamaged].
type Divergence struct {
	Seq       uint64
	Want, Got string
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("the replay of seq %d gives the hash %s, but %s was recorded", d.Seq, d.Got, d.Want)
}

func (d *Divergence) Unwrap() error { return ErrDamaged }

// Check compares the state with the hash of the entry that led to it, if that has one.
func (s State) Check(e Entry) *Divergence {
	if e.Hash == "" {
		return nil
	}
	if got := s.World.Hash(); got != e.Hash {
		return &Divergence{e.Seq, e.Hash, got}
	}
	return nil
}
