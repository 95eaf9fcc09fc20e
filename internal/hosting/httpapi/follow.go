package httpapi

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// catchUpInputs is how many inputs make one update for a listener who resumes.
const catchUpInputs = 1000

var errSlow = refuse(http.StatusTooManyRequests, "the listener is more than %v behind; connect again, from the last seq", maxLag)

// follow sends all that happens after a state, until the context ends. Each update starts where the last ended.
func (s *stream) follow(ctx context.Context, at history.State) (err error) {
	feed := s.world.Feed()
	// Most of a long way back is made up before listening, which holds updates in memory.
	at, err = s.catchUp(ctx, at, feed.Latest().Seq)
	if err != nil {
		return err
	}
	start, link, leave := feed.Listen()
	defer leave()
	at, err = s.catchUp(ctx, at, start.Seq)
	if err != nil {
		return err
	}
	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
	var told *refusal
	var changed <-chan struct{}
	if s.caller.Operator {
		told, changed, err = s.tellRefusal(nil)
	}
	for err == nil {
		select {
		case <-link.Ready:
			if time.Since(link.Made) > maxLag {
				return errSlow
			}
			at, err = s.sendFrom(at, link.Update)
			link = link.Next
		case <-changed:
			told, changed, err = s.tellRefusal(told)
		case <-pings.C:
			err = s.send([]byte(`{"type":"ping"}`))
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	return err
}

// sendFrom sends the part of an update that comes after a state, and returns the state that the listener then has.
func (s *stream) sendFrom(at history.State, u *host.Update) (history.State, error) {
	if u.After.Seq <= at.Seq {
		return at, nil
	}
	if u.Before.Seq < at.Seq {
		events := slices.DeleteFunc(slices.Clone(u.Events), func(e host.Event) bool { return e.Seq <= at.Seq })
		u = &host.Update{Before: at, After: u.After, Events: events}
	}
	s.buffer = s.listener.Append(s.buffer[:0], u)
	return u.After, s.send(s.buffer)
}

// catchUp replays the log. It takes a reader's place for each piece alone, never while it waits for the listener.
func (s *stream) catchUp(ctx context.Context, at history.State, to uint64) (_ history.State, err error) {
	for err == nil && at.Seq < to {
		replay := history.Replay{State: at, Library: s.world.Archive.Library}
		u := &host.Update{Before: at}
		collect := func(result engine.Result) {
			for _, event := range result.Events {
				u.Events = append(u.Events, host.Event{Seq: replay.Seq, Event: event})
			}
		}
		err = s.world.Read(ctx, func() error {
			for entry, err := range s.world.Archive.Entries(ctx, at.Seq, min(to, at.Seq+catchUpInputs)) {
				if err == nil {
					err = replay.Apply(entry, collect)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		u.After = replay.State
		if err == nil {
			at, err = s.sendFrom(at, u)
		}
	}
	return at, err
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
