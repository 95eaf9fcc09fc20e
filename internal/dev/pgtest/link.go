package pgtest

import (
	"context"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Link passes connections on to one address on loopback, and can fail as a network does.
type Link struct {
	Address string

	mu      sync.Mutex
	target  string
	perByte time.Duration
	intact  context.Context // ends when the link is cut
	sever   context.CancelFunc
	flow    chan struct{} // closed unless the link is stalled
}

// NewLink returns a link that lasts until the test ends.
func NewLink(t testing.TB, target string) *Link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := &Link{Address: listener.Addr().String(), target: target, flow: make(chan struct{})}
	l.Mend()
	t.Cleanup(func() {
		_ = listener.Close()
		l.Mend()
		l.Cut()
	})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go l.serve(conn)
		}
	}()
	return l
}

// Point sends new connections to another address.
func (l *Link) Point(target string) { l.locked(func() { l.target = target }) }

func (l *Link) locked(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

// Cut closes every connection, and each new one.
func (l *Link) Cut() { l.locked(func() { l.sever() }) }

// Stall holds all bytes back, to be delivered late.
func (l *Link) Stall() { l.locked(func() { l.flow = make(chan struct{}) }) }

// Throttle lets each connection pass so many bytes a second in each direction.
func (l *Link) Throttle(bytesPerSecond int) {
	l.locked(func() { l.perByte = time.Second / time.Duration(bytesPerSecond) })
}

// Mend ends a cut or a stall.
func (l *Link) Mend() {
	l.locked(func() {
		if l.intact == nil || l.intact.Err() != nil {
			l.intact, l.sever = context.WithCancel(context.Background())
		}
		select {
		case <-l.flow:
		default:
			close(l.flow)
		}
	})
}

func (l *Link) serve(near net.Conn) {
	defer near.Close()
	l.mu.Lock()
	intact, target := l.intact, l.target
	l.mu.Unlock()
	far, err := new(net.Dialer).DialContext(intact, "tcp", target)
	if err != nil {
		return
	}
	defer context.AfterFunc(intact, func() { _ = far.Close() })()
	go l.pass(far, near)
	l.pass(near, far)
}

func (l *Link) pass(to, from net.Conn) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		var flow chan struct{}
		var perByte time.Duration
		l.locked(func() { flow, perByte = l.flow, l.perByte })
		<-flow
		time.Sleep(time.Duration(n) * perByte)
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			return
		}
	}
}
