package httpapi

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/semaphore"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

const (
	// maxLag is how long each piece of a message may wait for a listener, who is then disconnected.
	maxLag = 10 * time.Second
	// maxReceiving is how long a client may take to send a message.
	maxReceiving = 2 * time.Minute
)

// A socket is a WebSocket that keeps no buffers between messages, and waits for its peer only so long.
// Any goroutine may send, and one receives.
type socket struct {
	conn  *websocket.Conn
	pulse pulse

	sending sync.Mutex
	copies  *semaphore.Weighted // bytes, shared by the server's sockets; see send
}

// accept completes the handshake. If it fails, nothing has been written.
func accept(w http.ResponseWriter, r *http.Request, copies *semaphore.Weighted) (*socket, error) {
	s := &socket{copies: copies}
	h := &handshake{ResponseWriter: w, pulse: &s.pulse}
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
	s.pulse.beat()
	return s, nil
}

// A handshake holds back the plain text with which the library refuses one.
type handshake struct {
	http.ResponseWriter
	complaint string
	pulse     *pulse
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

// Hijack gives the library a connection whose writes are watched.
func (h *handshake) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	err = buffers.Flush()
	buffers.Writer.Reset(watchedWriter{conn, h.pulse})
	return conn, buffers, err
}

// A watchedWriter gives a peer maxLag to take each piece. A write that has to wait, and then goes through, shows
// that the peer is reading, though a ping may be far back in its queue.
type watchedWriter struct {
	conn  net.Conn
	pulse *pulse
}

func (w watchedWriter) Write(text []byte) (written int, err error) {
	const waited = 100 * time.Millisecond
	for piece := range slices.Chunk(text, pieceBytes) {
		started := time.Now()
		_ = w.conn.SetWriteDeadline(started.Add(maxLag)) // if it has closed, the write says so
		n, err := w.conn.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
		if time.Since(started) > waited {
			w.pulse.beat()
		}
	}
	return written, nil
}

// drop closes the connection without a word.
func (s *socket) drop() {
	_ = s.conn.CloseNow() // whoever is reading or writing reports it
}

var pieces = sync.Pool{New: func() any { return new([pieceBytes]byte) }}

// send sends the parts as one message, and returns its length. It is one frame, which the simplest client can
// read, unless the server cannot spare the memory for a copy.
func (s *socket) send(parts ...[]byte) (length int, err error) {
	for _, part := range parts {
		length += len(part)
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	var frame []byte
	switch {
	case len(parts) == 1:
		frame = parts[0]
	case length <= pieceBytes:
		buffer := pieces.Get().(*[pieceBytes]byte)
		defer pieces.Put(buffer)
		frame = buffer[:0]
		for _, part := range parts {
			frame = append(frame, part...)
		}
	case s.copies.TryAcquire(int64(length)):
		defer s.copies.Release(int64(length))
		frame = slices.Concat(parts...)
	default:
		return length, s.sendFrames(parts)
	}
	return length, s.conn.Write(context.Background(), websocket.MessageText, frame)
}

func (s *socket) sendFrames(parts [][]byte) error {
	w, err := s.conn.Writer(context.Background(), websocket.MessageText)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return w.Close()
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
	buffer := pieces.Get().(*[pieceBytes]byte)
	defer pieces.Put(buffer)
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
