package httpapi

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

const (
	defaultListed  = 100
	maxListed      = 1000
	maxDifferences = 500
)

// A span is the inputs from first to last, within a history that can be read from the state at oldest.
type span struct{ oldest, latest, first, last uint64 }

// span reads the query's from and to, which may reach past either end of the history.
func (c *call) span(archive history.Archive, latest uint64) (s span, err error) {
	s.latest = latest
	s.oldest, err = archive.Store.Oldest(c.ctx, archive.World)
	if err != nil {
		return s, err
	}
	first, firstErr := c.number("from", s.oldest+1)
	last, lastErr := c.number("to", s.latest)
	s.first = max(first, 1)
	s.last = min(last, s.latest)
	return s, errors.Join(firstErr, lastErr)
}

// keptSpan reads the query's from and to, which default to the ends of the history and must lie within it.
func (c *call) keptSpan(latest uint64) (s span, err error) {
	s.latest = latest
	s.oldest, err = c.oldest()
	if err != nil {
		return s, err
	}
	first, firstErr := c.number("from", s.oldest)
	last, lastErr := c.number("to", latest)
	s.first, s.last = first, last
	err = cmp.Or(firstErr, lastErr, c.checkSeq(last, latest), c.checkSeq(first, latest))
	if err == nil && first > last {
		err = badRequest("from is %d, which is after the end at %d", first, last)
	}
	return s, err
}

func (c *call) log() error {
	state, err := c.world.State(c.ctx)
	if err != nil {
		return err
	}
	return c.sendLog(c.world.Archive, state.Seq)
}

func (c *call) sendLog(archive history.Archive, latest uint64) error {
	s, err := c.span(archive, latest)
	if err != nil {
		return err
	}
	if s.first <= s.oldest {
		return refuse(http.StatusGone, "seq %d is no longer kept; the log starts at %d", s.first, s.oldest+1)
	}
	return c.download("application/jsonl", func(out io.Writer) error {
		var line []byte
		for entry, err := range archive.Entries(c.ctx, s.first-1, s.last) {
			if err == nil {
				line = entry.AppendLine(line[:0])
				_, err = out.Write(line)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// An input is an entry of the log without the source of any packs.
type input struct {
	Seq uint64 `json:"seq"`
	history.Sender
	Time    time.Time      `json:"time,omitzero"`
	Request jsontext.Value `json:"request,omitzero"`
	Reload  bool           `json:"reload,omitzero"`
}

func inputOf(e history.Entry) input {
	return input{e.Seq, e.Sender, e.Time(), e.Request, e.Packs != nil}
}

// history lists inputs other than ticks: the first after a from, or else the last up to a to.
func (c *call) history() error {
	state, err := c.world.State(c.ctx)
	if err != nil {
		return err
	}
	s, err := c.span(c.world.Archive, state.Seq)
	if err != nil {
		return err
	}
	limit, err := c.number("limit", defaultListed)
	if err != nil || limit < 1 || limit > maxListed {
		return badRequest("limit must be a whole number from 1 to %d", maxListed)
	}
	s.first = max(s.first, s.oldest+1)
	var inputs []input
	err = c.world.Read(c.ctx, func() (err error) {
		if c.r.URL.Query().Get("from") != "" {
			inputs, err = c.listInputs(s.first, s.last, int(limit))
			return err
		}
		// The log reads only forwards, so look back in ever larger steps.
		for last, stride := s.last, 2*limit; err == nil && last >= s.first && len(inputs) < int(limit); stride = min(2*stride, 1<<16) {
			first := max(s.first, last-min(stride, last)+1)
			var earlier []input
			earlier, err = c.listInputs(first, last, int(stride))
			inputs = append(earlier, inputs...)
			last = first - 1
		}
		inputs = inputs[max(len(inputs)-int(limit), 0):]
		return err
	})
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, map[string]any{"oldest": s.oldest, "seq": s.latest, "inputs": inputs})
}

func (c *call) listInputs(first, last uint64, limit int) (inputs []input, err error) {
	for entry, err := range c.world.Archive.Entries(c.ctx, first-1, last) {
		if err != nil || len(inputs) == limit {
			return inputs, err
		}
		if string(entry.Request) != history.ClockTick {
			inputs = append(inputs, inputOf(entry))
		}
	}
	return inputs, nil
}

// A step is one input, with what came of it.
type step struct {
	input
	Results []engine.Result   `json:"results"`
	Stories []string          `json:"stories"` // each result in words
	Changes []view.Difference `json:"changes"`
	More    bool              `json:"more_changes,omitzero"`
}

func (c *call) step() error {
	seq, err := parseNumber("the seq", c.r.PathValue("seq"))
	if err != nil {
		return err
	}
	latest, err := c.world.State(c.ctx)
	switch {
	case err != nil:
		return err
	case seq == 0:
		return refuse(http.StatusNotFound, "seq 0 is the start of the world, and has no input")
	case seq > latest.Seq:
		return c.checkSeq(seq, latest.Seq)
	}
	before, err := c.pastState(seq - 1)
	if err != nil {
		return err
	}
	var s step
	replay := history.Replay{State: before, Library: c.world.Archive.Library}
	for entry, err := range c.world.Archive.Entries(c.ctx, seq-1, seq) {
		s.input = inputOf(entry)
		if err == nil {
			err = replay.Apply(entry, s.add)
		}
		if err != nil {
			return err
		}
	}
	s.Changes, s.More = view.Differences(before.World, replay.World, maxDifferences)
	return c.reply(http.StatusOK, s)
}

func (s *step) add(result engine.Result) {
	s.Results = append(s.Results, result)
	s.Stories = append(s.Stories, render.Story(result))
}
