package httpapi

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/text/jsonstream"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	maxBatch     = 1_000_000 // requests, repeats included
	maxRequestID = 256       // bytes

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
	return c.replyRaw(http.StatusOK, append(appendReply(append(make([]byte, 0, 64+len(reply.Results)), '{'), reply), '\n'))
}

// appendReply appends a reply's members, and closes the object.
func appendReply(b []byte, reply host.Reply) []byte {
	b = strconv.AppendUint(append(b, `"seq":`...), reply.Seq, 10)
	return append(append(append(b, `,"results":[`...), reply.Results...), "]}"...)
}

// submit applies all of a batch or none. The first of its requests has been counted against the rate.
func (c *call) submit(body []byte) (host.Reply, error) {
	job := c.newJob()
	limit := maxBatch
	requests := 0
	if c.pass != nil {
		limit = min(limit, c.pass.Rate.Burst())
	}
	for scanner := jsonstream.NewScannerSize(textfile.NewBytesReader(body), min(len(body)+16, 1<<16)); ; {
		text, line, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		var input host.Input
		if err == nil {
			input, err = c.readRequest(job.Rules, text)
		}
		if err != nil {
			return host.Reply{}, atLine(line, err)
		}
		requests += input.Repeat
		if requests > limit {
			return host.Reply{}, refuse(http.StatusRequestEntityTooLarge, "the batch has more than the limit of %d requests", limit)
		}
		input.Line = line
		job.Inputs = append(job.Inputs, input)
	}
	if err := c.spend(min(max(requests, len(body)/bytesPerRequest), limit) - 1); err != nil {
		return host.Reply{}, err
	}
	return c.run(job)
}

// run also counts the time that a player's job takes against their rate, so that nobody has more than
// half of a world's time for long.
func (c *call) run(job host.Job) (host.Reply, error) {
	reply, err := c.world.Submit(c.ctx, job)
	c.owe(int(2 * reply.Took.Seconds() * c.server.options.PlayerRate))
	return reply, err
}

func (c *call) newJob() host.Job {
	job := host.Job{Rules: c.world.Rules(), Present: c.caller.Result}
	if !c.caller.Operator {
		job.By, job.Patience = c.caller.Player, maxPlayerTime
	}
	return job
}

func atLine(line int, err error) *wire.Error {
	status := http.StatusBadRequest
	message := err.Error()
	if framing, ok := errors.AsType[*jsonstream.Error](err); ok {
		line, message = framing.Line, framing.Message
	} else if _, ok := errors.AsType[*access.Forbidden](err); ok {
		status = http.StatusForbidden
	}
	refusal := refuse(status, "line %d: %s", line, message)
	refusal.Line = line
	return refusal
}

// An envelope is a posted object, taken apart.
type envelope struct {
	request                 []byte // its members for the engine and the log, after a "{"
	kind, actor, repeat, id rawjson.Value
}

func openEnvelope(object rawjson.Value) (e envelope, err error) {
	e.request = append(make([]byte, 0, len(object)+32), '{')
	for name, value := range object.Members() {
		var field *rawjson.Value
		switch string(bytes.ToLower(name.Text())) {
		case "expect":
			continue
		case "type":
			field = &e.kind
		case "actor":
			field = &e.actor
		case "repeat":
			field = &e.repeat
		case "request_id":
			field = &e.id
		}
		if field != nil && *field != nil {
			return e, errors.New("the field " + string(name) + " is given twice")
		}
		if field != nil {
			*field = value
		}
		if field != &e.repeat && field != &e.id {
			e.request = append(append(append(append(e.request, name...), ':'), value...), ',')
		}
	}
	return e, nil
}

// readRequest checks one JSON object against what the caller may send, and fills in a player's actor.
func (c *call) readRequest(rules *engine.GameRules, text []byte) (input host.Input, err error) {
	object, err := rawjson.Check(text)
	if err != nil {
		return input, err
	}
	e, err := openEnvelope(object)
	if err == nil {
		err = c.settleActor(rules, &e)
	}
	if err != nil {
		return input, err
	}
	input.Text = append(bytes.TrimSuffix(e.request, []byte{','}), '}')
	for i, b := range input.Text {
		if b == '\n' || b == '\r' { // space between tokens, since a string cannot hold it
			input.Text[i] = ' '
		}
	}
	input.Request, err = rules.ParseRequest(input.Text)
	if err != nil {
		return input, err
	}
	input.Repeat, err = batch.ParseRepeat(e.repeat)
	if err != nil {
		return input, err
	}
	if e.id != nil {
		input.Key, err = c.requestKey(e.id)
		if err != nil {
			return input, err
		}
	}
	return input, c.caller.MayGive(input.Request)
}

// settleActor leaves a type or an actor that is no string for the engine to refuse.
func (c *call) settleActor(rules *engine.GameRules, e *envelope) error {
	if e.kind == nil || e.kind.Kind() != rawjson.String {
		return nil
	}
	takesActor, err := c.caller.MaySend(rules, string(e.kind.Text()))
	switch {
	case err != nil || c.caller.Operator:
		return err
	case e.actor == nil && takesActor:
		e.request = rawjson.AppendString(append(e.request, `"actor":`...), c.caller.Player)
	case e.actor != nil && e.actor.Kind() == rawjson.String:
		return c.caller.MayAct(string(e.actor.Text()))
	case e.actor != nil:
		return errors.New(`"actor" must be a string, not ` + e.actor.Describe())
	}
	return nil
}

func (c *call) requestKey(id rawjson.Value) (string, error) {
	text := []byte(id)
	if id.Kind() == rawjson.String {
		text = id.Text()
	} else if id.Kind() != rawjson.Number {
		text = nil
	}
	if len(text) == 0 || len(text) > maxRequestID {
		return "", errors.New(`"request_id" must be a number, or a string of 1 to ` + strconv.Itoa(maxRequestID) + " bytes")
	}
	sum := sha256.Sum256(append(c.token[:], text...))
	return string(sum[:16]), nil
}
