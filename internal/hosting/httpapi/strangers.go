package httpapi

import (
	"container/list"
	"context"
	"hash/maphash"
	"net/netip"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/meter"
)

// The limits on strangers, who are the callers that have not shown valid credentials.
const (
	addressRate, addressBurst   = 20, 200  // calls a second, and at once, from one address
	strangerRate, strangerBurst = 500, 250 // from all addresses
	slowPace                    = time.Second / strangerRate
	addressBuckets              = 1024 // addresses share them, so that they take a fixed amount of memory
	maxAwaited                  = 512  // streams whose token is yet to come
)

// strangers limits what strangers cost. An address may also have players behind it, and only the store can tell
// a new token from a false one. So past the rate a token is still looked up, but in one slow queue.
type strangers struct {
	seed      maphash.Seed
	byAddress [addressBuckets]*meter.Bucket
	all       *meter.Bucket
	slow      chan struct{}

	mu      sync.Mutex
	awaited list.List // of context.CancelFunc, the oldest first
}

func newStrangers() *strangers {
	s := &strangers{seed: maphash.MakeSeed(), all: meter.NewBucket(strangerRate, strangerBurst), slow: make(chan struct{}, 1)}
	for i := range s.byAddress {
		s.byAddress[i] = meter.NewBucket(addressRate, addressBurst)
	}
	return s
}

// A visit is one call of a stranger's, which has been counted.
type visit struct {
	*strangers
	address *meter.Bucket
	wait    time.Duration // 0 if it is within the rate
}

// count takes an http.Request's RemoteAddr.
func (s *strangers) count(remote string) visit {
	v := visit{strangers: s, address: s.byAddress[maphash.Comparable(s.seed, networkOf(remote))%addressBuckets]}
	now := time.Now()
	v.wait = v.address.Take(now, 1)
	if v.wait == 0 {
		v.wait = s.all.Take(now, 1)
	}
	return v
}

// networkOf returns an IPv4 address, or the /64 of an IPv6 one, since one machine may have all of that.
func networkOf(remote string) netip.Prefix {
	parsed, _ := netip.ParseAddrPort(remote) // callers that have no address share one
	address := parsed.Addr().Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64)) // the length fits
	return network
}

// queue returns once the visit may cost the store a query.
func (v visit) queue(ctx context.Context) error {
	if v.wait == 0 {
		return nil
	}
	select {
	case v.slow <- struct{}{}:
		time.Sleep(slowPace)
		<-v.slow
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// forgive takes back a visit whose credentials have proved valid.
func (v visit) forgive() {
	if v.wait == 0 {
		v.address.Owe(time.Now(), -1)
		v.all.Owe(time.Now(), -1)
	}
}

// refusal returns the cause, unless the visit is past the rate.
func (v visit) refusal(cause error) error {
	if v.wait == 0 {
		return cause
	}
	return tooMany(v.wait, "an address may make %d calls a second without a valid token, and %d at once", addressRate, addressBurst)
}

// await counts a stream as waiting for its token until arrived is called. Past the limit it dismisses the one
// that has waited longest: real clients send their token at once, so idle sockets cannot keep them out.
func (s *strangers) await(dismiss context.CancelFunc) (arrived func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.awaited.Len() == maxAwaited {
		s.dismissOldest()
	}
	place := s.awaited.PushBack(dismiss)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.awaited.Remove(place) // which does nothing the second time
	}
}

// dismissAll ends the streams that are waiting for their token.
func (s *strangers) dismissAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.awaited.Len() > 0 {
		s.dismissOldest()
	}
}

func (s *strangers) dismissOldest() { s.awaited.Remove(s.awaited.Front()).(context.CancelFunc)() }
