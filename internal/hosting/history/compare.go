package history

import (
	"bytes"
	"context"
	"iter"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Past is a world's history, in a store or on a server.
type Past interface {
	At(ctx context.Context, seq uint64) (State, error)
	Entries(ctx context.Context, after, last uint64) iter.Seq2[Entry, error]
	CheckSnapshots(ctx context.Context, from uint64) (SnapshotCheck, error)
}

// A Rerun is a log, run again from its start.
type Rerun struct {
	Recorded State // at the end, or at the divergence
	Hashes   int   // that were checked and right

	// Of the variation:
	Dropped   int // inputs
	Other     State
	First     *Disagreement // nil if every result was the same
	Differing int           // inputs
}

// A Disagreement is an input whose results differ in a variation.
type Disagreement struct {
	Entry
	Recorded, Other []engine.Result
}

// A Variation is another way in which a history might have gone. The zero Variation is none.
type Variation struct {
	Packs   *Packs // in place of the world's own, from start to end
	Without string // a player whose requests are left out, but for join and leave
}

func (v Variation) drops(entry *Entry, recorded []engine.Result) bool {
	if v.Without == "" || entry.By != v.Without || len(recorded) == 0 {
		return false
	}
	switch recorded[0].Request.(type) {
	case engine.Join, engine.Leave:
		return false
	}
	return true
}

// RunAgain replays the entries after start and checks each hash; the error may be a [*Divergence].
// It also runs a variation beside them.
func (l *Library) RunAgain(start State, entries iter.Seq2[Entry, error], variation Variation) (r Rerun, err error) {
	recorded := Replay{State: start, Library: l}
	changed := Replay{State: start, Library: l, Pinned: variation.Packs != nil}
	if changed.Pinned {
		changed.State, err = l.Under(start, variation.Packs)
		if err != nil {
			return r, err
		}
	}
	var was, is []engine.Result
	for entry, err := range entries {
		was, is = was[:0], is[:0]
		if err == nil {
			err = recorded.Apply(entry, func(result engine.Result) { was = append(was, result) })
		}
		varies := variation != Variation{}
		if variation.drops(&entry, was) {
			varies = false
			changed.Seq++
			r.Dropped++
		}
		if err == nil && varies {
			err = changed.Apply(entry, func(result engine.Result) { is = append(is, result) })
		}
		if err != nil {
			return r, err
		}
		if divergence := recorded.Check(entry); divergence != nil {
			r.Recorded = recorded.State
			return r, divergence
		} else if entry.Hash != "" {
			r.Hashes++
		}
		if varies && !bytes.Equal(outcome(was), outcome(is)) {
			r.Differing++
			if r.First == nil {
				r.First = &Disagreement{entry, was, is}
				was = nil
				is = nil
			}
		}
	}
	r.Recorded, r.Other = recorded.State, changed.State
	return r, nil
}

// outcome leaves out the wording of rejections, which holds line numbers and suggestions.
func outcome(results []engine.Result) (text []byte) {
	for _, result := range results {
		if result.Rejection != nil {
			result.Rejection = &engine.Rejection{Code: result.Code()}
		}
		text = result.AppendJSON(text)
	}
	return text
}
