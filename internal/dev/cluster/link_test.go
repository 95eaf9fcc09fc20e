//go:build linux

package cluster

import (
	"context"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// A link passes connections on to one address on loopback, and can fail as a network does.
type link struct {
	address string

	mu     sync.Mutex
	target string
	intact context.Context // ends when the link is cut
	sever  context.CancelFunc
	flow   chan struct{} // closed unless the link is stalled
}

func newLink(t testing.TB, target string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := &link{address: listener.Addr().String(), target: target, flow: make(chan struct{})}
	l.mend()
	t.Cleanup(func() {
		_ = listener.Close()
		l.mend()
		l.cut()
	})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go l.serve(conn)
		}
	}()
	return l
}

func (l *link) locked(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

// cut closes every connection, and each new one.
func (l *link) cut() { l.locked(func() { l.sever() }) }

// stall holds all bytes back, to be delivered late.
func (l *link) stall() { l.locked(func() { l.flow = make(chan struct{}) }) }

func (l *link) mend() {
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

func (l *link) serve(near net.Conn) {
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

func (l *link) pass(to, from net.Conn) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		var flow chan struct{}
		l.locked(func() { flow = l.flow })
		<-flow
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			return
		}
	}
}
