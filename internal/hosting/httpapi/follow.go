package httpapi

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// The message "ping" is one that a page can see, unlike the WebSocket's own. Tabs and terminals get it often, so that
// they can show a silent cut.
const (
	pingInterval       = 30 * time.Second
	clientPingInterval = 1500 * time.Millisecond
)

// streamShare is the part of a player's allowance that their updates may use. The rest is left for playing.
const streamShare = 0.5

// A share paces all of one player's streams. It is charged as well as their allowance, and runs out sooner.
// The zero share is the operator's, and never runs out.
type share struct {
	allowance *host.Allowance
	wording   sync.Mutex // so that their views take one processor at most
}

// oweTimeSince scales the time, since an allowance of any rate gives the same part of it.
func (s *share) oweTimeSince(started time.Time) {
	s.allowance.OweTime(time.Duration(float64(time.Since(started)) / streamShare))
}

// A follower sends a stream's updates.
type follower struct {
	*stream
	source *host.Listener
	words  view.Listener
	unsent *host.Tab // holds the listener's own part of an update
	share  *share
}

// follow sends all that happens, until the context ends. Each update starts where the last ended. While the player
// cannot pay for one it waits, and the next covers more.
func (f *follower) follow(ctx context.Context) (err error) {
	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
	if f.clientName() != "" {
		pings.Reset(clientPingInterval)
	}
	var told *refusal
	var changed <-chan struct{}
	if f.caller.Operator {
		told, changed, err = f.tellRefusal(nil)
	}
	var rested <-chan time.Time
	for err == nil && ctx.Err() == nil {
		var ready <-chan struct{}
		if rested == nil {
			ready = f.source.Ready()
		}
		select {
		case <-ready:
			if debt := max(f.share.allowance.Debt(), f.allowance.Debt()); debt > 0 {
				rested = time.After(debt)
			} else {
				err = f.sendUpdate(ctx)
			}
		case <-rested:
			rested = nil
		case <-changed:
			told, changed, err = f.tellRefusal(told)
		case <-pings.C:
			err = f.send([]byte(`{"type":"ping"}`))
		case <-ctx.Done():
		}
	}
	if err == nil && f.world.Context().Err() != nil {
		err = f.sendUpdate(ctx) // whoever is level can resume at the world's next server without a replay
	}
	return cmp.Or(err, context.Cause(ctx))
}

func (f *follower) sendUpdate(ctx context.Context) error {
	defer f.source.Sent()
	defer f.unsent.Release()
	m, err := f.nextMessage(ctx)
	if err != nil || m.Parts == nil {
		return err
	}
	f.allowance.OweTime(m.Scripted)
	if err := f.unsent.Add(m.Own); err != nil {
		return err
	}
	length, err := f.socket.send(m.Parts...)
	f.share.allowance.OweSent(length)
	f.allowance.OweSent(length)
	return err
}

// nextMessage lets go of the update's state before anybody waits for the client.
func (f *follower) nextMessage(ctx context.Context) (view.Message, error) {
	started := time.Now()
	u, found, err := f.source.Next(ctx)
	f.share.oweTimeSince(started)
	if !found {
		return view.Message{}, err
	}
	if err := f.caller.CheckSelf(u.After.World); err != nil {
		return view.Message{}, err
	}
	f.share.wording.Lock()
	defer f.share.wording.Unlock()
	defer f.share.oweTimeSince(time.Now())
	return f.words.Word(u)
}

// tellRefusal tells the operator why the world's last reload was refused, or that it no longer is, if that is news.
func (s *stream) tellRefusal(told *refusal) (current *refusal, changed <-chan struct{}, err error) {
	current, changed = s.server.refusals.of(s.world)
	if current != told {
		err = s.send(encode(struct {
			Type     string         `json:"type"`
			Problems []wire.Problem `json:"problems"`
		}{"problems", current.list()}))
	}
	return current, changed, err
}
