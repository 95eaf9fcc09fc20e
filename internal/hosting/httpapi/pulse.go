package httpapi

import (
	"context"
	"sync/atomic"
	"time"
)

// A peer who has been silent for pingAfter gets a WebSocket ping, and is dropped unless it shows life within pongWait.
const (
	pingAfter = 10 * time.Second
	pongWait  = 10 * time.Second
)

// A pulse is when a socket's peer last showed life.
type pulse struct {
	last atomic.Int64 // since the epoch
	deaf atomic.Bool  // nothing is being read, so the silence is ours
}

// epoch makes times of the monotonic clock fit in an integer.
var epoch = time.Now()

func (p *pulse) beat() { p.last.Store(int64(time.Since(epoch))) }

func (p *pulse) silence() time.Duration {
	if p.deaf.Load() {
		return 0
	}
	return time.Since(epoch) - time.Duration(p.last.Load())
}

// excuse stops counting the silence until done is called.
func (p *pulse) excuse() (done func()) {
	p.deaf.Store(true)
	return func() {
		p.beat()
		p.deaf.Store(false)
	}
}

// isFrozen pings the peer, and reports whether it shows no life for so long.
func (s *socket) isFrozen(wait time.Duration) bool {
	asked := time.Now()
	answered := make(chan error, 1)
	go func() {
		// The library closes the connection if the context ends during the write, so it gets longer than the peer.
		ctx, cancel := context.WithTimeout(context.Background(), 2*pongWait)
		defer cancel()
		answered <- s.conn.Ping(ctx)
	}()
	timeUp := time.After(wait)
	select {
	case err := <-answered:
		if err == nil {
			return false
		}
		<-timeUp // the ping may have been stuck behind a write, which may yet go through
	case <-timeUp:
	}
	return s.pulse.silence() >= time.Since(asked)
}

// dropIfFrozen watches the peer until the context ends. It has no goroutine between its checks.
func (s *socket) dropIfFrozen(ctx context.Context) {
	switch {
	case ctx.Err() != nil:
	case s.pulse.silence() >= pingAfter && s.isFrozen(pongWait):
		s.drop()
	default:
		time.AfterFunc(pingAfter-s.pulse.silence(), func() { s.dropIfFrozen(ctx) })
	}
}
