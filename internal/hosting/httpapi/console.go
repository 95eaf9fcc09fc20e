package httpapi

import (
	"cmp"
	"encoding/binary"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

// maxPlayerChain is the most requests that one input of a player's may lead to.
const maxPlayerChain = 200

// errRetried ends an input whose first request has been handled before.
var errRetried = errors.New("the input has been handled before")

// nothingDone are the errors which say that no request was applied.
var nothingDone = []error{host.ErrClosed, host.ErrReloaded, host.ErrUnread, host.ErrTooLarge}

// console runs one input of the world's console with the caller's own rights. The server keeps none of the
// console's state between two, so they ride through restarts and takeovers.
func (c *call) console() error {
	in, seat, err := c.readConsoleCall()
	if err != nil {
		return err
	}
	asked, err := c.stateAt()
	if err != nil {
		return err
	}
	state, events := c.world.Feed().Recent(seat.heard)
	if c.r.URL.Query().Get("at") != "" {
		if in.Deeds() > 0 || in.File != nil {
			return badRequest("the screen at a seq can only be drawn; leave out start, stop, file, key, line, chat and use")
		}
		state, events = asked, nil
	}
	if err := c.caller.CheckSelf(state.World); err != nil {
		return err
	}
	input := in.Input
	input.State = seat.state
	for _, event := range events {
		if in.Memory != nil && c.caller.Sees(event.Event) && !slices.Contains(seat.own, event.Seq) {
			input.Events = append(input.Events, event.Event)
		}
	}
	t := c.newTable(state, seat.key)
	frame, err := t.play(input, in.Client)
	if err == nil {
		for _, failure := range frame.Failures {
			c.world.NoteFailure(state, failure)
		}
		err = c.replyFrame(frame, keepsake{heard: state.Seq, own: t.own, state: frame.State})
	}
	if t.sent > 0 && slices.ContainsFunc(nothingDone, func(other error) bool { return errors.Is(err, other) }) {
		return host.ErrUnavailable // a part is done, so only the caller may start it again
	}
	return err
}

func (c *call) replyFrame(frame *console.Frame, kept keepsake) (err error) {
	reply := wire.ConsoleReply{Frame: *frame, Seq: c.world.Feed().Latest().Seq}
	reply.Memory, err = kept.encode()
	if err != nil {
		return err
	}
	if frame.Output != nil {
		reply.Outputs = engine.AppendJSON(nil, engine.NewList(frame.Output...))
	}
	return c.reply(http.StatusOK, reply)
}

func (c *call) readConsoleCall() (in wire.ConsoleCall, m keepsake, err error) {
	err = c.decode(&in)
	c.allowance.OweSent(len(c.text)) // most of it is the last reply's state, and is not stored
	if err != nil {
		return in, m, err
	}
	if err := c.playAs(in.Player); err != nil {
		return in, m, err
	}
	c.caller.Player = cmp.Or(c.caller.Player, console.DefaultPlayer)
	if in.File != nil && !c.caller.Operator {
		return in, m, refuse(http.StatusForbidden, "only the operator may give the game a file")
	}
	if in.Deeds() > 1 {
		return in, m, badRequest(`give at most one of "start", "stop", "key", "line", "chat" and "use"`)
	}
	if in.Width < 0 || in.Height < 0 {
		return in, m, badRequest(`"width" and "height" must not be negative`)
	}
	if in.Memory != nil && !m.decode(in.Memory) {
		return in, m, badRequest(`"state" must be as the last reply gave it`)
	}
	if len(in.RequestID) > engine.MaxRequestID {
		return in, m, badRequest(`"request_id" must be a string of 1 to %d bytes`, engine.MaxRequestID)
	}
	m.key = c.requestKey(in.RequestID)
	return in, m, checkClientName(in.Client)
}

// A keepsake is what a caller carries from one input to the next. They may forge it, and gain nothing.
type keepsake struct {
	heard uint64   // the console has had the events up to this seq
	own   []uint64 // and those of these later ones
	state engine.Table
	key   string // of this input; it is not carried
}

func (m keepsake) encode() ([]byte, error) {
	own := m.own[max(len(m.own)-maxPlayerChain, 0):]
	b := binary.AppendUvarint(binary.AppendUvarint(nil, m.heard), uint64(len(own)))
	for _, seq := range own {
		b = binary.AppendUvarint(b, seq)
	}
	state, err := m.state.MarshalBinary()
	return append(b, state...), err
}

func (m *keepsake) decode(b []byte) (ok bool) {
	ok = true
	next := func() uint64 {
		n, size := binary.Uvarint(b)
		ok = ok && size > 0
		b = b[max(size, 0):]
		return n
	}
	m.heard = next()
	for range min(next(), maxPlayerChain) {
		m.own = append(m.own, next())
	}
	var err error
	m.state, err = engine.ParseBinaryTable(b)
	return ok && err == nil
}

// A table sends a console's requests the way that posted ones go.
type table struct {
	*call
	world    engine.WorldState
	console  *loader.Console
	withheld *engine.Rejection // if given, answers every request in place of the world
	key      string            // for the first request
	sent     int
	own      []uint64
	waited   time.Duration // for its requests, which pay for their own time
}

func (c *call) newTable(state history.State, key string) *table {
	return &table{call: c, world: state.World, console: &state.Packs.Console, key: key}
}

// handle runs one input as one of the world's readers.
func (t *table) handle(input console.Input) (frame *console.Frame, err error) {
	s := console.Seat{Console: t.console, Table: t, Player: t.caller.Player, Operator: t.caller.Operator, MaxRequests: maxBatch}
	if !t.caller.Operator {
		s.Censor, s.MaxRequests = t.caller.Censor, maxPlayerChain
	}
	err = t.call.world.ReadAndWait(t.ctx, func() (_ time.Duration, err error) {
		frame, err = s.Handle(input)
		if errors.Is(err, errRetried) {
			frame, err = s.Handle(input.Redraw())
		}
		return t.waited, err
	})
	return frame, err
}

func (t *table) World() engine.WorldState { return t.world }

func (t *table) Submit(envelope *engine.Envelope) ([]engine.Result, error) {
	if t.withheld != nil {
		return []engine.Result{{Request: engine.Custom{Name: envelope.Type()}, Rejection: t.withheld}}, nil
	}
	job := t.newJob()
	input, err := t.newInput(job.Rules, envelope, 0)
	if err != nil {
		rejection := &engine.Rejection{Code: engine.BadRequest, Message: err.Error()}
		if _, forbidden := errors.AsType[*access.Forbidden](err); forbidden {
			rejection.Code = engine.Refused
		}
		return []engine.Result{{Request: engine.Custom{Name: envelope.Type()}, Rejection: rejection}}, nil
	}
	if t.sent > 0 {
		t.allowance.Owe(1) // an input should not stop halfway
	}
	t.allowance.Owe(float64(max(len(input.Text)-bytesPerRequest, 0)) / bytesPerRequest)
	input.Key = t.key
	input.Repeat = 1
	t.key = ""
	job.Inputs = []host.Input{input}
	started, held := time.Now(), job.Tab.Bytes()
	reply, err := t.call.world.Submit(t.ctx, job)
	t.waited += time.Since(started)
	_ = job.Tab.Resize(held) // the results go on within the console's own budget
	t.world = t.call.world.Feed().Latest().World
	if err != nil {
		return nil, err
	}
	outcome := reply.Outcomes[0]
	if outcome.Receipt != nil {
		return nil, errRetried
	}
	t.sent++
	if slices.ContainsFunc(outcome.Results, func(r engine.Result) bool { return len(r.Events) > 0 }) {
		t.own = append(t.own, reply.Seq)
	}
	return outcome.Results, nil
}
