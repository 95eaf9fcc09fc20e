package httpapi

import (
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	maxBatch = 1_000_000 // requests, repeats included

	maxPlayerTime   = 3 * time.Second // of one batch
	bytesPerRequest = 4 << 10         // that count as one against a player's rate
)

func (c *call) postRequests() error {
	body, err := c.body()
	if err != nil {
		return err
	}
	reply, err := c.submit(body)
	if err != nil {
		return err
	}
	return c.replyRaw(http.StatusOK, append(appendReply([]byte{'{'}, reply), '\n'))
}

// appendReply appends a reply's members, and closes the object.
func appendReply(b []byte, reply host.Reply) []byte {
	b = slices.Grow(b, 128*(1+len(reply.Outcomes)))
	b = strconv.AppendUint(append(b, `"seq":`...), reply.Seq, 10)
	b = append(b, `,"results":[`...)
	for _, outcome := range reply.Outcomes {
		b = append(outcome.AppendJSON(b), ',')
	}
	return append(rawjson.Close(b, ']'), '}')
}

// submit applies all of a batch or none. The first of its requests has been counted against the rate.
func (c *call) submit(body []byte) (host.Reply, error) {
	job := c.newJob()
	limit := maxBatch
	if c.pass != nil {
		limit = min(limit, host.Burst(c.server.options.PlayerRate))
	}
	requests := 0
	decoder := batch.NewDecoder(textfile.NewBytesReader(body))
	for {
		envelope, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return host.Reply{}, err
		}
		input, err := c.newInput(job.Rules, envelope, decoder.Line())
		if err != nil {
			return host.Reply{}, decoder.Blame(err)
		}
		requests += input.Repeat
		if requests > limit {
			return host.Reply{}, refuse(http.StatusRequestEntityTooLarge, "the batch has more than the limit of %d requests", limit)
		}
		job.Inputs = append(job.Inputs, input)
	}
	if err := c.spend(min(max(requests, len(body)/bytesPerRequest), limit) - 1); err != nil {
		return host.Reply{}, err
	}
	return c.run(job)
}

// newInput opens an envelope, if the caller may send what it holds.
func (c *call) newInput(rules *engine.GameRules, envelope *engine.Envelope, line int) (host.Input, error) {
	request, err := c.caller.Authorize(rules, envelope)
	if err != nil {
		return host.Input{}, err
	}
	text := envelope.AppendRequest(make([]byte, 0, 64))
	return host.Input{Entry: batch.NewEntry(envelope, request, line), Text: text, Key: c.requestKey(envelope.ID)}, nil
}

// requestKey stands for the caller and a request_id, if there is one.
func (c *call) requestKey(id string) string {
	if id == "" {
		return ""
	}
	sum := sha256.Sum256(append(c.token[:], id...))
	return string(sum[:16])
}

// run also counts the time that a player's job takes against their rate, so that nobody has more than
// half of a world's time for long.
func (c *call) run(job host.Job) (host.Reply, error) {
	reply, err := c.world.Submit(c.ctx, job)
	c.allowance.OweTime(reply.Took)
	return reply, err
}

func (c *call) newJob() host.Job {
	job := host.Job{Rules: c.world.Rules(), Present: c.caller.Result}
	if !c.caller.Operator {
		job.By, job.Patience = c.caller.Player, maxPlayerTime
	}
	return job
}
