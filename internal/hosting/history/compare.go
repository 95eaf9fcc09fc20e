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

	// Under other packs:
	Other     State
	First     *Disagreement // nil if every result was the same
	Differing int           // inputs
}

// A Disagreement is an input whose results differ under other packs.
type Disagreement struct {
	Entry
	Recorded, Other []engine.Result
}

// RunAgain replays the entries after start and checks each hash; the error may be a [*Divergence].
// If other is not nil, it also runs them under those packs, from start to end.
func (l *Library) RunAgain(start State, entries iter.Seq2[Entry, error], other *Packs) (r Rerun, err error) {
	recorded := Replay{State: start, Library: l}
	changed := Replay{Library: l, Pinned: true}
	if other != nil {
		changed.State, err = l.Under(start, other)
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
		if err == nil && other != nil {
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
		if other != nil && !bytes.Equal(outcome(was), outcome(is)) {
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
