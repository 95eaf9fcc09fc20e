package httpapi

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

const (
	maxStreams = 8 // of one player
	// When a player has them all, one that has been silent for suspectAfter must show life within suspectWait,
	// or make way for the new one.
	suspectAfter = 3 * time.Second
	suspectWait  = 2 * time.Second
)

var errStreams = refuse(http.StatusTooManyRequests, "a player may have %d streams open", maxStreams)

// lines are the streams that players have open.
type lines struct {
	mu     sync.Mutex
	byPass map[*host.Pass]*playerLines
}

type playerLines struct {
	sockets []*socket
	share   share
	probe   chan struct{} // while the silent ones are being pinged; closed afterwards
}

// makeRoom returns errStreams if a player has all their streams, and none turns out to be frozen.
func (l *lines) makeRoom(pass *host.Pass) error {
	if probe := l.probeIfFull(pass); probe != nil {
		<-probe
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if own := l.byPass[pass]; own != nil && len(own.sockets) >= maxStreams {
		return errStreams
	}
	return nil
}

// probeIfFull returns a channel that is closed once the player's frozen streams are gone. Newcomers share one probe.
func (l *lines) probeIfFull(pass *host.Pass) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.byPass[pass]
	if own == nil || len(own.sockets) < maxStreams {
		return nil
	}
	if own.probe == nil {
		own.probe = make(chan struct{})
		go l.probe(pass, own, slices.Clone(own.sockets))
	}
	return own.probe
}

func (l *lines) probe(pass *host.Pass, own *playerLines, sockets []*socket) {
	var pings sync.WaitGroup
	for _, s := range sockets {
		pings.Go(func() {
			if s.pulse.silence() >= suspectAfter && s.isFrozen(suspectWait) {
				l.leave(pass, s)
				s.drop()
			}
		})
	}
	pings.Wait()
	l.mu.Lock()
	defer l.mu.Unlock()
	close(own.probe)
	own.probe = nil
}

// join counts a socket as the player's until it leaves, and returns what all their streams may spend on updates.
func (l *lines) join(pass *host.Pass, s *socket, playerRate float64) (*share, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byPass == nil {
		l.byPass = map[*host.Pass]*playerLines{}
	}
	own := l.byPass[pass]
	if own == nil {
		own = &playerLines{share: share{allowance: host.NewAllowance(playerRate * streamShare)}}
		l.byPass[pass] = own
	}
	if len(own.sockets) >= maxStreams {
		return nil, errStreams
	}
	own.sockets = append(own.sockets, s)
	return &own.share, nil
}

// leave may be called more than once.
func (l *lines) leave(pass *host.Pass, s *socket) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.byPass[pass]
	if own == nil {
		return
	}
	own.sockets = slices.DeleteFunc(own.sockets, func(other *socket) bool { return other == s })
	if len(own.sockets) == 0 {
		delete(l.byPass, pass)
	}
}
