package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// The most bytes of memory in the results of one job, with their receipts.
const (
	maxPlayerResults   = 16 << 20
	maxOperatorResults = 1 << 30
)

// A job that ends with one of these has done nothing.
var (
	ErrTooSlow  = errors.New("the batch ran for too long, so none of it was applied; send it in parts")
	ErrTooLarge = errors.New("the batch's results are larger than the limit")
)

// A progress is how far a job has got.
type progress struct {
	*Job
	receipts map[string]store.Receipt // of its inputs that have been handled, before or by it
	invited  map[string]bool          // nil until it is needed
	started  time.Time
	bytes    int64 // of its results
	recalled int   // bytes of the receipts that were read from the store
	stored   int   // bytes of the receipts that it adds
}

// count adds to the size of the results. A retry counts only receipts, which its original counted too, so
// a batch that was applied is never too large to be sent again.
func (p *progress) count(bytes int64) error {
	p.bytes += bytes
	return p.checkSize(p.bytes)
}

func (p *progress) checkSize(bytes int64) error {
	limit, text := int64(maxOperatorResults), "1 GiB"
	if p.From.By != "" {
		limit, text = maxPlayerResults, "16 MiB"
	}
	if bytes > limit {
		return fmt.Errorf("%w of %s, so none of it was applied; send it in parts", ErrTooLarge, text)
	}
	return nil
}

// keep is count for bytes that take memory of their own.
func (p *progress) keep(bytes int64) error {
	if err := p.count(bytes); err != nil {
		return err
	}
	return p.Tab.Add(int(bytes))
}

// recall takes a receipt from the store. It is counted where the job names it, so this only stops reading in time.
func (p *progress) recall(key string, receipt store.Receipt) error {
	p.receipts[key] = receipt
	p.recalled += len(receipt.Results)
	if err := p.checkSize(int64(p.recalled)); err != nil {
		return err
	}
	return p.Tab.Add(len(receipt.Results))
}

// settle has a job paid for that has ended with an error, or with none.
func (p *progress) settle(payer *Allowance, err error) {
	if err == nil {
		payer.oweStored(p.stored)
	} else {
		payer.OweSent(p.recalled) // no reply is going to pay for having read them
	}
}

// mustStop is asked before each request. The first always has time to run.
func (p *progress) mustStop(ctx context.Context, world engine.WorldState) error {
	if err := p.Sender.CheckSelf(world); err != nil {
		return err
	}
	switch {
	case p.bytes == 0:
		return nil
	case p.Patience > 0 && time.Since(p.started) > p.Patience:
		return ErrTooSlow
	}
	return ctx.Err()
}

// run applies a job's inputs, but for those that have a receipt.
func (w *World) run(ctx context.Context, d *delta, p *progress) (reply Reply, err error) {
	if len(p.Inputs) == 0 {
		reply.Seq = d.end.Seq
	}
	for _, input := range p.Inputs {
		if receipt, known := p.receipts[input.Key]; known {
			if err := p.count(int64(len(receipt.Results))); err != nil {
				return Reply{}, err
			}
			reply.Seq = max(reply.Seq, receipt.Seq)
			reply.Outcomes = append(reply.Outcomes, Outcome{Receipt: receipt.Results})
			continue
		}
		outcome, err := w.repeat(ctx, d, p, input)
		if err == nil && input.Key != "" {
			err = p.addReceipt(d, input.Key, outcome)
		}
		if err != nil {
			return Reply{}, err
		}
		reply.Seq = d.end.Seq
		reply.Outcomes = append(reply.Outcomes, outcome)
	}
	return reply, nil
}

func (p *progress) addReceipt(d *delta, key string, outcome Outcome) error {
	receipt := store.Receipt{Key: []byte(key), Seq: d.end.Seq, Results: outcome.AppendJSON(nil)}
	p.receipts[key] = receipt
	p.stored += len(receipt.Results)
	d.receipts = append(d.receipts, receipt)
	return p.keep(int64(len(receipt.Results)))
}

// repeat applies an input as often as it asks.
func (w *World) repeat(ctx context.Context, d *delta, p *progress, input Input) (outcome Outcome, err error) {
	for range input.Repeat {
		if err := p.mustStop(ctx, d.end.World); err != nil {
			return Outcome{}, err
		}
		results, err := w.applyUnlessTaken(ctx, d, p, input)
		if err == nil {
			err = w.fitGrowth(d.end.World.Bytes())
		}
		if err != nil {
			return Outcome{}, err
		}
		for _, result := range results {
			seen := p.Sender.Result(d.end.World, result)
			if err := p.keep(seen.Bytes()); err != nil {
				return Outcome{}, err
			}
			outcome.Results = append(outcome.Results, seen)
		}
	}
	return outcome, nil
}

// applyUnlessTaken applies a request, unless that would give a mob or a chest an ID that it may not have. A
// replay cannot know who was invited, so such a request is rejected here, and the log never has it.
func (w *World) applyUnlessTaken(ctx context.Context, d *delta, p *progress, input Input) ([]engine.Result, error) {
	var rejection *engine.Rejection
	var err error
	before := d.end.World
	results := w.apply(d, input, p.From, func(after engine.WorldState, results []engine.Result) bool {
		for id := range after.ThingsSince(before) {
			if rejection == nil && err == nil && isAnswerable(results, id) {
				rejection, err = w.checkNewID(ctx, p, id)
			}
		}
		return rejection == nil && err == nil
	})
	if rejection == nil {
		return results, err
	}
	if input.Key != "" { // its receipt needs an entry to go with
		standIn := Input{Key: input.Key, Text: []byte(`{"at":[0,0],"type":"inspect"}`)}
		standIn.Request = engine.Inspect{At: engine.Some(engine.Position{})}
		w.apply(d, standIn, p.From, nil)
	}
	return []engine.Result{{Request: input.Request, Origin: engine.Origin{Line: input.Line}, Rejection: rejection}}, nil
}
