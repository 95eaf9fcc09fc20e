package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/jsonstream"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// A Run posts a batch of any length in parts, each of which the server applies whole or not at all.
type Run struct {
	Client *Client
	Me     wire.Me
	File   string // as errors name it
	Report func(engine.Result)

	part     []byte   // one request a line
	texts    [][]byte // of each, in part
	lines    []int    // of each, in the file
	requests int
	applied  int // the line of the last request that was acknowledged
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
	for scanner := jsonstream.NewScanner(textfile.NewReader(input)); ; {
		text, line, err := scanner.Next()
		framing, isFraming := errors.AsType[*jsonstream.Error](err)
		switch {
		case failure != nil:
			return failure
		case isFraming:
			return r.stop(framing.Line, framing.Message)
		case errors.Is(err, io.EOF):
			return r.flush(ctx)
		case err != nil:
			return r.stop(0, err.Error())
		}
		if err := r.add(ctx, text, line); err != nil {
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

func (r *Run) add(ctx context.Context, text []byte, line int) error {
	maxRequests, maxBytes := 100_000, 8<<20
	if !r.Me.Operator {
		maxRequests, maxBytes = 10, 512<<10 // within any rate of 1 a second or more
	}
	repeat := repeatOf(text)
	if r.requests+repeat > maxRequests || len(r.part)+len(text) > maxBytes {
		if err := r.flush(ctx); err != nil {
			return err
		}
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte{'\r'}, []byte{' '}), []byte{'\n'}, []byte{' '})
	r.part = append(append(r.part, text...), '\n')
	r.texts = append(r.texts, text)
	r.lines = append(r.lines, line)
	r.requests += repeat
	return nil
}

// repeatOf leaves mistakes for the server to name.
func repeatOf(text []byte) int {
	if object, err := rawjson.Check(text); err == nil {
		for name, value := range object.Members() {
			if strings.EqualFold(string(name.Text()), "repeat") {
				repeat, _ := batch.ParseRepeat(value)
				return repeat
			}
		}
	}
	return 1
}

func (r *Run) flush(ctx context.Context) error {
	if len(r.lines) == 0 {
		return nil
	}
	reply, err := r.Client.Submit(ctx, r.part)
	if refusal, ok := errors.AsType[*wire.Error](err); ok && refusal.Line > 0 && refusal.Line <= len(r.lines) {
		return r.stop(r.lines[refusal.Line-1], strings.TrimPrefix(refusal.Message, fmt.Sprintf("line %d: ", refusal.Line)))
	}
	if err != nil && isPassing(err) {
		err = fmt.Errorf("%w; the requests up to line %d may or may not have been applied", err, r.lines[len(r.lines)-1])
	}
	if err != nil {
		return r.stop(r.lines[0], err.Error())
	}
	for _, text := range reply.Results {
		result, err := parseResult(text)
		if err != nil {
			return fmt.Errorf("cannot read the answer of %s: %w", r.Client.URL, err)
		}
		// The result of a retry has the line that it had the first time.
		i := min(max(result.Origin.Line, 1), len(r.lines)) - 1
		result.Origin.Line = r.lines[i]
		if !result.FollowUp {
			result.Request = asSent(result.Request, r.texts[i], r.Me.Player)
		}
		r.Report(result)
	}
	r.applied = r.lines[len(r.lines)-1]
	r.part = r.part[:0]
	r.texts = nil
	r.lines = nil
	r.requests = 0
	return nil
}

func (r *Run) stop(line int, message string) error {
	if r.applied > 0 {
		message += fmt.Sprintf(" (the requests up to line %d have been applied)", r.applied)
	}
	return diag.Problems{{Pos: diag.Pos{File: r.File, Line: line}, Message: message}}
}
