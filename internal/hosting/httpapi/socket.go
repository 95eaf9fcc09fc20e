package httpapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

const (
	// A longer message goes out in frames of maxFrame bytes, so that no listener needs a copy of it.
	maxFrame = 64 << 10
	// maxLag is how long a frame may wait for a listener, who is then disconnected.
	maxLag = 10 * time.Second
	// maxReceiving is how long a client may take to send a message.
	maxReceiving = 2 * time.Minute
)

// A socket is a WebSocket that keeps no buffers between messages, and waits for its peer only so long.
// Any goroutine may send, and one receives.
type socket struct {
	conn  *websocket.Conn
	pulse pulse

	sending  sync.Mutex
	watchdog *time.Timer // ends a write that takes too long; a context for each would cost as much as the write
}

// accept completes the handshake. If it fails, nothing has been written.
func accept(w http.ResponseWriter, r *http.Request) (*socket, error) {
	s := &socket{}
	h := &handshake{ResponseWriter: w}
	conn, err := websocket.Accept(h, r, &websocket.AcceptOptions{
		InsecureSkipVerify: true, // admitOrigin has checked
		OnPongReceived:     func(context.Context, []byte) { s.pulse.beat() },
		OnPingReceived: func(context.Context, []byte) bool {
			s.pulse.beat()
			return true
		},
	})
	if err != nil {
		return nil, badRequest("bad WebSocket handshake: %.200s", strings.TrimSpace(h.complaint))
	}
	s.conn = conn
	s.watchdog = time.AfterFunc(maxLag, s.drop)
	s.watchdog.Stop()
	s.pulse.beat()
	return s, nil
}

// A handshake holds back the plain text with which the library refuses one.
type handshake struct {
	http.ResponseWriter
	complaint string
}

func (h *handshake) WriteHeader(status int) {
	if status == http.StatusSwitchingProtocols {
		h.ResponseWriter.WriteHeader(status)
	}
}

func (h *handshake) Write(text []byte) (int, error) {
	h.complaint += string(text)
	return len(text), nil
}

// WriteHeaderNow passes on what the library asks of Gin, which otherwise holds back the header.
func (h *handshake) WriteHeaderNow() {
	if gin, ok := h.ResponseWriter.(interface{ WriteHeaderNow() }); ok {
		gin.WriteHeaderNow()
	}
}

// Unwrap lets the library hijack the connection.
func (h *handshake) Unwrap() http.ResponseWriter { return h.ResponseWriter }

// drop closes the connection without a word.
func (s *socket) drop() {
	_ = s.conn.CloseNow() // whoever is reading or writing reports it
}

var frames = sync.Pool{New: func() any { return new([maxFrame]byte) }}

// send sends the parts as one message, and returns its length.
func (s *socket) send(parts ...[]byte) (length int, err error) {
	for _, part := range parts {
		length += len(part)
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	buffer := frames.Get().(*[maxFrame]byte)
	defer frames.Put(buffer)
	if length > maxFrame {
		return length, s.sendFrames(buffer[:], parts)
	}
	frame := buffer[:0]
	for _, part := range parts {
		frame = append(frame, part...)
	}
	return length, s.watch(func() error { return s.conn.Write(context.Background(), websocket.MessageText, frame) })
}

func (s *socket) sendFrames(buffer []byte, parts [][]byte) error {
	w, err := s.conn.Writer(context.Background(), websocket.MessageText)
	if err != nil {
		return err
	}
	filled := 0
	flush := func() error {
		_, err := w.Write(buffer[:filled])
		filled = 0
		return err
	}
	for _, part := range parts {
		for len(part) > 0 {
			if filled == len(buffer) {
				if err := s.watch(flush); err != nil {
					return err
				}
			}
			n := copy(buffer[filled:], part)
			filled += n
			part = part[n:]
		}
	}
	return s.watch(func() error { return errors.Join(flush(), w.Close()) })
}

// watch runs a write under the watchdog. One that has to wait, and then goes through, shows that the peer is
// reading, though a ping may be far back in its queue.
func (s *socket) watch(write func() error) error {
	const waited = 100 * time.Millisecond
	started := time.Now()
	s.watchdog.Reset(maxLag)
	defer s.watchdog.Stop()
	err := write()
	if err == nil && time.Since(started) > waited {
		s.pulse.beat()
	}
	return err
}

// receive reads a message, which it puts on a tab as it arrives. One that the tab refuses is skipped, and the
// connection is still good.
func (s *socket) receive(tab *host.Tab) (message []byte, refused, err error) {
	_, r, err := s.conn.Reader(context.Background()) // closing the connection ends it
	if err != nil {
		return nil, nil, err
	}
	s.pulse.beat()
	defer time.AfterFunc(maxReceiving, s.drop).Stop()
	in := &arrival{pulse: &s.pulse, tab: tab}
	buffer := frames.Get().(*[maxFrame]byte)
	defer frames.Put(buffer)
	_, err = io.CopyBuffer(in, r, buffer[:])
	return in.message, in.refused, err
}

// An arrival collects a message.
type arrival struct {
	pulse   *pulse
	tab     *host.Tab
	message []byte
	refused error
}

func (a *arrival) Write(part []byte) (int, error) {
	a.pulse.beat()
	if a.refused == nil {
		a.refused = a.tab.Add(len(part))
	}
	if a.refused == nil {
		a.message = append(a.message, part...)
	} else {
		a.message = nil
		a.tab.Release()
	}
	return len(part), nil
}
