package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

const (
	maxStreams   = 8 // of one player
	tokenTimeout = 10 * time.Second
	// maxLag is how long a message may wait for a listener, who is then disconnected.
	maxLag       = 10 * time.Second
	pingInterval = 30 * time.Second
)

// A stream is a WebSocket. One goroutine sends updates, and another answers batches.
type stream struct {
	*call
	conn     *websocket.Conn
	listener view.Listener
	buffer   []byte

	sending  sync.Mutex
	watchdog *time.Timer // ends a write that takes too long; a context for each would cost as much as the write
}

func isUpgrade(r *http.Request) bool { return strings.EqualFold(r.Header.Get("Upgrade"), "websocket") }

// events refuses what it can before the upgrade. A caller with no credentials in the headers has not been admitted yet.
func (c *call) events() error {
	if !isUpgrade(c.r) {
		return badRequest("this route is a WebSocket")
	}
	admitted := c.caller.Operator || c.pass != nil
	if admitted {
		if _, _, err := c.startOfStream(); err != nil {
			return err
		}
	}
	if !c.server.enter(&c.server.background) {
		return errStopped
	}
	defer c.server.background.Done()
	conn, err := websocket.Accept(c.w, c.r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // admitOrigin has checked
	c.status = http.StatusSwitchingProtocols
	if err != nil {
		c.status = http.StatusBadRequest // Accept has answered
		return nil
	}
	defer conn.CloseNow()
	s := &stream{call: c, conn: conn}
	s.watchdog = time.AfterFunc(maxLag, func() { _ = conn.CloseNow() }) // the write reports it
	s.watchdog.Stop()
	if !admitted {
		err = s.readToken()
	}
	if err == nil {
		err = s.run()
	}
	s.end(err)
	return nil
}

// startOfStream returns the seq that the caller has seen, if they name one.
func (c *call) startOfStream() (from uint64, given bool, err error) {
	if err := c.playAs(c.r.URL.Query().Get("player")); err != nil {
		return 0, false, err
	}
	if c.pass != nil && c.pass.Streams.Load() >= maxStreams {
		return 0, false, errStreams
	}
	given = c.r.URL.Query().Get("from") != ""
	if given {
		var latest history.State
		from, err = c.number("from", 0)
		if err == nil {
			latest, err = c.world.State(c.ctx) // a deposed owner must not say that the seq is yet to come
		}
		if err == nil {
			err = c.checkSeq(from, latest.Seq)
		}
	}
	return from, given, err
}

var errStreams = refuse(http.StatusTooManyRequests, "a player may have %d streams open", maxStreams)

// readToken takes the token bare, or as {"token": TOKEN}.
func (s *stream) readToken() error {
	ctx, cancel := context.WithTimeout(s.ctx, tokenTimeout)
	defer cancel()
	if s.world != nil {
		defer context.AfterFunc(s.world.Context(), cancel)()
	}
	s.conn.SetReadLimit(4 << 10)
	_, message, err := s.conn.Read(ctx)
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
	return s.admit()
}

func (s *stream) run() error {
	from, resumes, err := s.startOfStream()
	if err != nil {
		return err
	}
	valid := s.world.Context()
	if s.pass != nil {
		defer s.pass.Streams.Add(-1)
		valid = s.pass.Valid
		if s.pass.Streams.Add(1) > maxStreams {
			return errStreams
		}
	}
	at, err := s.world.State(s.ctx)
	if err == nil && resumes {
		at, err = s.world.At(s.ctx, from)
	}
	if err != nil {
		return err
	}
	s.listener.Caller = s.caller
	s.conn.SetReadLimit(s.bodyLimit())
	if err := s.send(encode(hello{"hello", at.Seq, wire.Me{Operator: s.caller.Operator, Player: s.caller.Player, World: s.world.Name}})); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(s.allowance.Paying(valid))
	defer stop(nil)
	answering := make(chan struct{}, 1)
	go func() { stop(s.answer(ctx, answering)) }()
	err = s.follow(ctx, at)
	stop(err)
	answering <- struct{}{} // a batch that is being committed gets its reply, and no other starts
	if s.world.Context().Err() == nil && valid.Err() != nil {
		return errUnknownToken
	}
	return err
}

type hello struct {
	Type string `json:"type"`
	Seq  uint64 `json:"seq"`
	wire.Me
}

type failure struct {
	Type    string `json:"type"`
	Message int    `json:"message,omitzero"` // that it answers, if it does not end the stream
	*wire.Error
}

// answer takes each message as a batch, and replies in order. It holds busy while it has one in hand.
func (s *stream) answer(ctx context.Context, busy chan struct{}) error {
	for number := 1; ; number++ {
		_, body, err := s.conn.Read(context.Background()) // closing the connection ends it
		if err != nil {
			return err
		}
		select {
		case busy <- struct{}{}:
		case <-ctx.Done():
			return nil
		}
		if ctx.Err() == nil {
			err = s.send(s.replyTo(number, body))
			s.tab().Release()
		}
		<-busy
		if err != nil {
			return err
		}
	}
}

func (s *stream) replyTo(number int, body []byte) []byte {
	var reply host.Reply
	err := s.spend(1)
	if err == nil {
		reply, err = s.submit(body)
	}
	for try := 1; errors.Is(err, host.ErrReloaded) && try < maxTries; try++ {
		reply, err = s.submit(body)
	}
	if err != nil {
		return encode(failure{"error", number, s.explain(err)})
	}
	return appendReply(fmt.Appendf(nil, `{"type":"reply","message":%d,`, number), reply)
}

func (s *stream) send(message []byte) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	s.watchdog.Reset(maxLag)
	defer s.watchdog.Stop()
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

// end says why the stream ends, in a message and as the close code 4000 + status.
func (s *stream) end(cause error) {
	refusal := s.explain(cause)
	if refusal.Status == http.StatusServiceUnavailable {
		refusal = refuse(refusal.Status, "the stream has ended; connect again, from the last seq")
	}
	if s.send(encode(failure{Type: "error", Error: refusal})) == nil {
		_ = s.conn.Close(websocket.StatusCode(4000+refusal.Status), refusal.Code) // the listener may have gone
	}
}
