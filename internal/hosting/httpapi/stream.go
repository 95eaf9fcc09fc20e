package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

const tokenTimeout = 10 * time.Second

// A stream is a call that has become a WebSocket. One goroutine sends updates, and another answers batches.
type stream struct {
	*call
	socket *socket
}

func isUpgrade(r *http.Request) bool { return strings.EqualFold(r.Header.Get("Upgrade"), "websocket") }

// events refuses what it can before the upgrade. A caller with no credentials in the headers has not been admitted yet.
func (c *call) events() error {
	if !isUpgrade(c.r) {
		return badRequest("this route is a WebSocket")
	}
	admitted := c.caller.Operator || c.standsIn || c.pass != nil
	if admitted {
		if _, err := c.startOfStream(); err != nil {
			return err
		}
	}
	if !c.server.enter(&c.server.background) {
		return errStopped
	}
	defer c.server.background.Done()
	socket, err := accept(c.w, c.r, c.server.copies)
	if err != nil {
		return err
	}
	c.status = http.StatusSwitchingProtocols
	defer socket.drop()
	s := &stream{call: c, socket: socket}
	if !admitted {
		err = s.readToken()
	}
	if err == nil {
		err = s.run()
	}
	s.end(err)
	return nil
}

// startOfStream returns the seq that the caller has seen, or else the latest.
func (c *call) startOfStream() (from uint64, err error) {
	if err := c.playAs(c.r.URL.Query().Get("player")); err != nil {
		return 0, err
	}
	err = checkClientName(c.clientName())
	if err != nil {
		return 0, err
	}
	if err := c.server.lines.makeRoom(c.pass); err != nil {
		return 0, err
	}
	latest, err := c.world.State(c.ctx) // a deposed owner must not say that the seq is yet to come
	if err == nil {
		err = c.caller.CheckSelf(latest.World)
	}
	if err != nil {
		return 0, err
	}
	from, err = c.number("from", latest.Seq)
	if err != nil {
		return 0, err
	}
	return from, c.checkSeq(from, latest.Seq)
}

// readToken takes the token bare, or as {"token": TOKEN}.
func (s *stream) readToken() error {
	ctx, cancel := context.WithTimeout(s.ctx, tokenTimeout)
	defer cancel()
	if s.world != nil {
		defer context.AfterFunc(s.world.Context(), cancel)()
	}
	s.socket.conn.SetReadLimit(4 << 10)
	_, message, err := s.socket.conn.Read(ctx)
	if err != nil {
		return errNoToken
	}
	var first struct {
		Token string `json:"token"`
	}
	if json.Unmarshal(message, &first) != nil {
		first.Token = strings.TrimPrefix(strings.Trim(string(message), "\" \r\n"), "Bearer ")
	}
	if !s.identify("Bearer " + first.Token) {
		return refuse(http.StatusUnauthorized, `the first message must be {"token": TOKEN}`)
	}
	return s.admitLate()
}

func (s *stream) run() error {
	from, err := s.startOfStream()
	if err != nil {
		return err
	}
	f := &follower{stream: s, words: view.Listener{Caller: s.caller, Failed: s.world.NoteFailure}, unsent: host.NewTab(s.world.Work, s.allowance), share: &share{}}
	valid := s.world.Context()
	if s.pass != nil {
		valid = s.pass.Valid
		f.share, err = s.server.lines.join(s.pass, s.socket, s.server.options.PlayerRate)
		if err != nil {
			return err
		}
		defer s.server.lines.leave(s.pass, s.socket)
	}
	seated, leave, err := s.attend()
	if err != nil {
		return err
	}
	defer leave()
	// However slowly the client takes its last messages, it holds up neither a revocation nor the server's end.
	defer context.AfterFunc(valid, func() { time.AfterFunc(maxLag, s.socket.drop) })()
	err = f.serve(s.allowance.Paying(valid), from, seated)
	if s.world.Context().Err() == nil && valid.Err() != nil {
		return refuseToken(context.Cause(valid))
	}
	return err
}

// serve says hello, and then sends updates and answers batches until one of them fails or the context ends.
func (f *follower) serve(ctx context.Context, from uint64, seated bool) (err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	loaded := f.socket.pulse.excuse()
	f.source, err = f.world.Listen(ctx, from)
	defer f.source.Close()
	loaded()
	if err != nil {
		return err
	}
	f.socket.conn.SetReadLimit(f.bodyLimit())
	if err := f.send(encode(hello{"hello", from, seated, wire.Me{Operator: f.caller.Operator, Player: f.caller.Player, World: f.world.Name}})); err != nil {
		return err
	}
	f.socket.dropIfFrozen(ctx)
	answering := make(chan struct{}, 1)
	go func() { stop(f.answer(ctx, answering)) }()
	err = f.follow(ctx)
	stop(err)
	answering <- struct{}{} // a batch that is being committed gets its reply, and no other starts
	return err
}

type hello struct {
	Type   string `json:"type"`
	Seq    uint64 `json:"seq"`
	Seated bool   `json:"seated,omitzero"`
	wire.Me
}

type failure struct {
	Type    string `json:"type"`
	Message int    `json:"message,omitzero"` // that it answers, if it does not end the stream
	*wire.Error
}

// answer takes each message as a batch, and replies in order. It holds busy while it has one in hand.
func (s *stream) answer(ctx context.Context, busy chan struct{}) error {
	arriving := host.NewTab(s.world.Work, s.allowance) // the call's own may be released while this is still reading
	defer arriving.Release()
	for number := 1; ; number++ {
		body, refused, err := s.socket.receive(arriving)
		if err != nil {
			return err
		}
		select {
		case busy <- struct{}{}:
		case <-ctx.Done():
			return nil
		}
		if ctx.Err() == nil {
			answered := s.socket.pulse.excuse()
			err = s.send(s.replyTo(number, body, refused))
			answered()
			s.tab().Release()
		}
		arriving.Release()
		<-busy
		if err != nil {
			return err
		}
	}
}

func (s *stream) replyTo(number int, body []byte, refused error) []byte {
	var reply host.Reply
	err := cmp.Or(s.spend(1), refused)
	if err == nil {
		reply, err = s.submit(body)
	}
	for try := 1; errors.Is(err, host.ErrReloaded) && try < maxTries; try++ {
		reply, err = s.submit(body)
	}
	if err != nil {
		return encode(failure{"error", number, s.explain(err)})
	}
	text := appendReply(fmt.Appendf(nil, `{"type":"reply","message":%d,`, number), reply)
	if s.tab().Resize(int64(cap(text))) != nil { // in place of the results
		return encode(failure{"error", number, s.explain(host.ErrUnavailable)}) // any other would say that nothing was applied
	}
	return text
}

func (s *stream) send(message []byte) error {
	length, err := s.socket.send(message)
	s.allowance.OweSent(length)
	return err
}

// end says why the stream ends, in a message and as the close code 4000 + status.
func (s *stream) end(cause error) {
	refusal := s.explain(cause)
	if refusal.Status == http.StatusServiceUnavailable {
		refusal = refuse(refusal.Status, "the stream has ended; connect again, from the last seq")
	}
	if s.send(encode(failure{Type: "error", Error: refusal})) == nil {
		_ = s.socket.conn.Close(websocket.StatusCode(4000+refusal.Status), refusal.Code) // the listener may have gone
	}
}
