package history

import (
	"bytes"
	"fmt"
	"io"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
)

// A State is a world after some input, with the packs that it then ran under.
type State struct {
	Seq   uint64
	World engine.WorldState
	Packs *Packs
}

// Save writes the state as a save file.
func (s State) Save(w io.Writer) error { return save.Write(w, s.Packs.Saved, s.World) }

// ReadSave returns the state in a save file, at seq 0. Mistakes in its packs are a diag.Problems.
func (l *Library) ReadSave(text string) (State, error) {
	saved, err := save.Parse(text)
	if err != nil {
		return State{}, err
	}
	packs, err := l.Load(saved.Packs)
	if err != nil {
		return State{}, err
	}
	return load(0, packs, saved.World)
}

func load(seq uint64, packs *Packs, saved []byte) (State, error) {
	world, err := save.LoadWorld(packs.Set, saved, "")
	return State{seq, world, packs}, err
}

// Under returns the state moved to other packs, exactly as a save would be. A migration that fails is a diag.Problems.
func (s State) Under(packs *Packs) (State, error) {
	saved, err := s.World.MarshalJSON()
	if err != nil {
		return s, err
	}
	return load(s.Seq, packs, saved)
}

// A Replay takes a state through entries.
type Replay struct {
	State
	Library *Library
	// Pinned ignores changes of packs, and rejects requests that its own do not understand.
	Pinned bool

	text    []byte // of the last request, since they often repeat
	request engine.Request
}

// Apply runs the next entry, and hands each of its results to report.
func (r *Replay) Apply(e Entry, report func(engine.Result)) (err error) {
	if e.Seq != r.Seq+1 {
		return fmt.Errorf("the log is damaged: seq %d follows %d", e.Seq, r.Seq)
	}
	r.Seq++
	if e.Packs != nil {
		return r.reload(e)
	}
	if !bytes.Equal(e.Request, r.text) || r.request == nil {
		r.text = e.Request
		r.request, err = r.World.Rules().ParseRequest(e.Request)
		if err != nil {
			// Other rules, or a later engine, may not know it. The hash shows whether that matters.
			report(engine.Result{Request: engine.Custom{Name: "request"}, Rejection: &engine.Rejection{Code: engine.BadRequest, Message: err.Error()}})
			return nil
		}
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
		r.State, err = r.Under(packs)
	}
	r.request = nil
	if err != nil {
		return fmt.Errorf("the packs of seq %d no longer load: %s", e.Seq, err.Error())
	}
	return nil
}

// A Divergence is a replay that does not give the hash that was recorded.
type Divergence struct {
	Seq       uint64
	Want, Got string
	Revision  int // that recorded it
}

// IsUpgrade reports whether the engine's rules have changed since, which explains it.
func (d *Divergence) IsUpgrade() bool { return d.Revision != engine.Revision }

func (d *Divergence) Error() string {
	text := fmt.Sprintf("the replay of seq %d gives the hash %s, but %s was recorded", d.Seq, d.Got, d.Want)
	if d.IsUpgrade() {
		text += fmt.Sprintf("; it ran under revision %d of the engine's rules, and this is revision %d", d.Revision, engine.Revision)
	}
	return text
}

// Check compares the state with the hash of the entry that led to it, if that has one.
func (s State) Check(e Entry) *Divergence {
	if e.Hash == "" {
		return nil
	}
	if got := s.World.Hash(); got != e.Hash {
		return &Divergence{e.Seq, e.Hash, got, e.Revision}
	}
	return nil
}
