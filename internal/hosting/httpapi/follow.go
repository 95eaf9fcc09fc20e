package httpapi

import (
	"cmp"
	"context"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// pingInterval is for the message "ping", which a page can see, unlike the WebSocket's own.
const pingInterval = 30 * time.Second

// A follower sends a stream's updates.
type follower struct {
	*stream
	source *host.Listener
	words  view.Listener
	unsent *host.Tab       // holds the listener's own part of an update
	share  *host.Allowance // of the player's allowance; nil for the operator
}

// follow sends all that happens, until the context ends. Each update starts where the last ended. While the player
// cannot pay for one it waits, and the next covers more.
func (f *follower) follow(ctx context.Context) (err error) {
	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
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
			if debt := max(f.share.Debt(), f.allowance.Debt()); debt > 0 {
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
	started := time.Now()
	m, err := f.nextMessage(ctx)
	f.share.OweTime(time.Duration(float64(time.Since(started)) / streamShare))
	f.allowance.OweTime(m.Scripted)
	if err != nil || m.Parts == nil {
		return err
	}
	if err := f.unsent.Add(m.Own); err != nil {
		return err
	}
	length, err := f.socket.send(m.Parts...)
	f.share.OweSent(length)
	f.allowance.OweSent(length)
	return err
}

// nextMessage lets go of the update's state before anybody waits for the client.
func (f *follower) nextMessage(ctx context.Context) (view.Message, error) {
	u, found, err := f.source.Next(ctx)
	if !found {
		return view.Message{}, err
	}
	if err := f.caller.CheckSelf(u.After.World); err != nil {
		return view.Message{}, err
	}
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
