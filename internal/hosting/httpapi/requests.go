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
	inputBytes      = 512             // of memory for a request that has been read, besides its text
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
	c.writeReply(reply)
	return nil
}

// writeReply is appendReply in pieces, so that a reply takes little more memory than its results do.
// It goes on if the caller has gone, since a player pays for all of it.
func (c *call) writeReply(reply host.Reply) {
	c.startReply("application/json")
	b := openReply(append(make([]byte, 0, min(128*(2+len(reply.Outcomes)), pieceBytes)), '{'), reply)
	write := func(text []byte) { _, _ = c.w.Write(text) } // the caller has gone
	comma := ""
	for _, outcome := range reply.Outcomes {
		for i := range outcome.Results {
			b = outcome.Results[i].AppendJSON(append(b, comma...))
			comma = ","
			if len(b) >= pieceBytes {
				c.holdWhile(int64(len(b)-pieceBytes)-outcome.Results[i].Bytes(), func() { write(b) })
				b = make([]byte, 0, 2*pieceBytes)
			}
		}
		if outcome.Receipt != nil {
			write(append(b, comma...))
			write(outcome.Receipt)
			b, comma = b[:0], ","
		}
	}
	write(append(b, "]}\n"...))
}

// holdWhile holds the bytes by which escapes have made a result's JSON larger than the result, if any. The batch
// has been applied, so without the memory it drops the connection, which tells the caller to send it again.
func (c *call) holdWhile(bytes int64, write func()) {
	before := c.tab().Bytes()
	if c.tab().Resize(before+max(bytes, 0)) != nil {
		panic(http.ErrAbortHandler)
	}
	write()
	_ = c.tab().Resize(before) // only growth is refused
}

func openReply(b []byte, reply host.Reply) []byte {
	b = strconv.AppendUint(append(b, `"seq":`...), reply.Seq, 10)
	return append(b, `,"results":[`...)
}

// appendReply appends a reply's members, and closes the object.
func appendReply(b []byte, reply host.Reply) []byte {
	b = openReply(slices.Grow(b, 128*(1+len(reply.Outcomes))), reply)
	for _, outcome := range reply.Outcomes {
		b = append(outcome.AppendJSON(b), ',')
	}
	return append(rawjson.Close(b, ']'), '}')
}

// submit applies all of a batch or none. The first of its requests has been paid for.
func (c *call) submit(body []byte) (host.Reply, error) {
	job, err := c.readBatch(body)
	if err != nil {
		c.allowance.Owe(float64(len(body)) / bytesPerRequest)
		return host.Reply{}, err
	}
	reply, err := c.world.Submit(c.ctx, job)
	if overdrawn, ok := errors.AsType[*host.Overdrawn](err); ok {
		oneMore := time.Duration(float64(time.Second) / c.server.options.PlayerRate) // for the next call itself
		err = c.refuseFor(overdrawn.Wait + oneMore)
	}
	return reply, err
}

func (c *call) readBatch(body []byte) (host.Job, error) {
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
			return job, err
		}
		input, err := c.newInput(job.Rules, envelope, decoder.Line())
		if err != nil {
			return job, decoder.Blame(err)
		}
		requests += input.Repeat
		if requests > limit {
			return job, refuse(http.StatusRequestEntityTooLarge, "the batch has more than the limit of %d requests", limit)
		}
		if err := job.Tab.Add(inputBytes + 2*len(input.Text)); err != nil {
			return job, err
		}
		job.Inputs = append(job.Inputs, input)
	}
	job.Cost = engine.Some(min(max(requests, len(body)/bytesPerRequest, 1), limit) - 1)
	return job, nil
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

func (c *call) newJob() host.Job {
	job := host.Job{Rules: c.world.Rules(), Sender: c.caller, Tab: c.tab()}
	job.From.Operator = c.caller.Operator || c.standsIn
	if !c.caller.Operator {
		job.From.By, job.Patience = c.caller.Player, maxPlayerTime
	}
	return job
}
