package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// A Run posts a batch of any length in parts, each of which the server applies whole or not at all.
type Run struct {
	Client *Client
	Me     wire.Me
	File   string // as errors name it
	Report func(engine.Result)

	part      []byte // the text of the requests that have not been posted
	partLines int
	waiting   []posted
	requests  int
	applied   int // the line of the last request that was acknowledged
}

// A posted is one request of a part.
type posted struct {
	line, partLine int            // where it starts, in the file and in the part
	request        engine.Request // nil unless it is a built-in one
}

// Send posts all of a batch. If it is a stream, what has come is posted, and idle is called, before waiting for more.
func (r *Run) Send(ctx context.Context, input io.Reader, stream bool, idle func() error) error {
	var failure error // of a post within a read
	if stream {
		input = hookedReader{input, func() error {
			failure = r.flush(ctx)
			if failure != nil {
				return failure
			}
			return idle()
		}}
	}
	decoder := batch.NewDecoder(textfile.NewReader(input))
	for {
		envelope, err := decoder.Next()
		mistake, isMistake := errors.AsType[*batch.Error](err)
		switch {
		case failure != nil:
			return failure
		case isMistake:
			mistake = cmp.Or(r.earlierMistake(ctx), mistake)
			return r.stop(mistake.Line, mistake.Message())
		case errors.Is(err, io.EOF):
			return r.flush(ctx)
		case err != nil:
			return r.stop(0, err.Error())
		}
		if err := r.add(ctx, envelope, decoder.Text(), decoder.Line()); err != nil {
			return err
		}
	}
}

type hookedReader struct {
	io.Reader
	before func() error
}

func (h hookedReader) Read(p []byte) (int, error) {
	if err := h.before(); err != nil {
		return 0, err
	}
	return h.Reader.Read(p)
}

func (r *Run) add(ctx context.Context, envelope *engine.Envelope, text []byte, line int) error {
	maxRequests, maxBytes := 100_000, 8<<20
	if !r.Me.Operator {
		maxRequests, maxBytes = 10, 512<<10 // within any rate of 1 a second or more
		envelope.FillActor(BareRules(), r.Me.Player)
	}
	if r.requests+envelope.Repeat > maxRequests || len(r.part)+len(text) > maxBytes {
		if err := r.flush(ctx); err != nil {
			return err
		}
	}
	request, _ := BareRules().OpenEnvelope(envelope) // only to tell its result in words; the server judges it
	r.waiting = append(r.waiting, posted{line: line, partLine: r.partLines + 1, request: request})
	r.part = append(append(r.part, text...), '\n')
	r.partLines += 1 + bytes.Count(text, []byte{'\n'})
	r.requests += envelope.Repeat
	return nil
}

// at returns the request that a line of the part belongs to, or else the nearest.
func (r *Run) at(partLine int) posted {
	after := sort.Search(len(r.waiting), func(i int) bool { return r.waiting[i].partLine > partLine })
	return r.waiting[max(after-1, 0)]
}

func (r *Run) flush(ctx context.Context) error {
	if len(r.waiting) == 0 {
		return nil
	}
	first, last := r.waiting[0].line, r.waiting[len(r.waiting)-1].line
	reply, err := r.Client.Submit(ctx, r.part)
	if refusal, ok := errors.AsType[*wire.Error](err); ok && refusal.Line > 0 {
		mistake := r.inFile(refusal)
		return r.stop(mistake.Line, mistake.Message())
	}
	if err != nil && isPassing(err) {
		err = fmt.Errorf("%w; the requests up to line %d may or may not have been applied", err, last)
	}
	if err != nil {
		return r.stop(first, err.Error())
	}
	for _, text := range reply.Results {
		result, err := parseResult(text)
		if err != nil {
			return fmt.Errorf("cannot read the answer of %s: %w", r.Client.URL, err)
		}
		sent := r.at(result.Origin.Line) // the result of a retry has the line that it had the first time
		result.Origin.Line = sent.line
		if !result.FollowUp && sent.request != nil && sent.request.Type() == result.Request.Type() {
			result.Request = sent.request
		}
		r.Report(result)
	}
	r.applied = last
	r.part = r.part[:0]
	r.partLines = 0
	r.waiting = nil
	r.requests = 0
	return nil
}

// earlierMistake returns the first mistake that the server finds in the requests that wait, if any. They
// are posted with a broken line after them, so that none is applied.
func (r *Run) earlierMistake(ctx context.Context) *batch.Error {
	if len(r.waiting) == 0 {
		return nil
	}
	_, err := r.Client.Submit(ctx, append(r.part, '!'))
	if refusal, ok := errors.AsType[*wire.Error](err); ok && refusal.Line > 0 && refusal.Line <= r.partLines {
		return r.inFile(refusal)
	}
	return nil
}

// inFile moves a mistake that the server has found from the lines of the part to those of the file.
func (r *Run) inFile(refusal *wire.Error) *batch.Error {
	sent := r.at(refusal.Line)
	inPart := batch.Error{Line: refusal.Line, Start: sent.partLine}
	cause := strings.TrimPrefix(refusal.Message, fmt.Sprintf("line %d: ", refusal.Line))
	cause = strings.TrimSuffix(cause, inPart.Context())
	return &batch.Error{Line: sent.line + refusal.Line - sent.partLine, Start: sent.line, Cause: errors.New(cause)}
}

func (r *Run) stop(line int, message string) error {
	if r.applied > 0 {
		message += fmt.Sprintf(" (the requests up to line %d have been applied)", r.applied)
	}
	return diag.Problems{{Pos: diag.Pos{File: r.File, Line: line}, Message: message}}
}
