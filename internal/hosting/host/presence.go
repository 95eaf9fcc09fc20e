package host

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A player is seated once they have both sat down and had a stream open, in either order. When the last of their
// streams has been gone for the host's Grace, the host gets them up. Seats are stored, so a world that opens again,
// here or on another server, gives each of its seated players the Grace to come back.

// retryGetUp is the least time before another try to get a player up.
const retryGetUp = time.Second

// presence has a place for each player who is connected or has sat down.
type presence struct {
	mu     sync.Mutex
	places map[string]*place
}

// A place is one player's. Its lock is held while they are got up, so nobody sits down or connects halfway through.
type place struct {
	users int // who hold its lock or wait for it; guarded by the presence's

	mu      sync.Mutex
	seat    store.Seat
	sat     bool
	stored  bool               // and so seated
	clients []string           // the name of each open stream, or "" for one that gave none
	cancel  context.CancelFunc // ends the countdown
}

func (p *place) stopCountdown() {
	if p.cancel != nil {
		p.cancel()
		p.cancel = nil
	}
}

// atPlace runs work with a player's place locked.
func (w *World) atPlace(player string, work func(*place) error) error {
	all := &w.presence
	all.mu.Lock()
	if all.places == nil {
		all.places = map[string]*place{}
	}
	p := all.places[player]
	if p == nil {
		p = &place{seat: store.Seat{Player: player}}
		all.places[player] = p
	}
	p.users++
	all.mu.Unlock()

	p.mu.Lock()
	defer p.mu.Unlock()
	defer func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		p.users--
		if p.users == 0 && !p.sat && len(p.clients) == 0 {
			delete(all.places, player)
		}
	}()
	return work(p)
}

// restoreSeats starts the countdown of all who were seated when the world last closed.
func (w *World) restoreSeats(seats []store.Seat) {
	for _, seat := range seats {
		_ = w.atPlace(seat.Player, func(p *place) error { // the work returns no error
			p.seat = seat
			p.sat = true
			p.stored = true
			w.countDown(p, w.host.Grace)
			return nil
		})
	}
}

// Sit notes that a player has sat down. A tab or a terminal, which gives its name as the client, is seated at once.
// Any other caller is forgotten unless a stream of theirs is open or opens within the Grace, so a program that only
// posts is never got up.
func (w *World) Sit(ctx context.Context, seat store.Seat, client string) error {
	return w.atPlace(seat.Player, func(p *place) error {
		isSeated := p.stored && p.seat == seat
		if !isSeated && (client != "" || len(p.clients) > 0) {
			err := w.storeSeat(ctx, p, seat)
			if err != nil {
				return err
			}
		}
		p.seat = seat
		p.sat = true
		if len(p.clients) == 0 {
			w.countDown(p, w.host.Grace)
		}
		return nil
	})
}

// Attend counts a stream as the player's until leave is called, and reports whether they are seated.
// The client is the name that a tab or a terminal goes by, and is empty for any other stream.
func (w *World) Attend(ctx context.Context, player, client string) (seated bool, leave func(), err error) {
	err = w.atPlace(player, func(p *place) error {
		if p.sat && !p.stored {
			err := w.storeSeat(ctx, p, p.seat)
			if err != nil {
				return err
			}
		}
		p.stopCountdown()
		p.clients = append(p.clients, client)
		seated = p.stored
		return nil
	})
	return seated, func() { w.depart(player, client) }, err
}

func (w *World) depart(player, client string) {
	_ = w.atPlace(player, func(p *place) error { // the work returns no error
		i := slices.Index(p.clients, client)
		p.clients = slices.Delete(p.clients, i, i+1)
		if p.sat && len(p.clients) == 0 {
			w.countDown(p, w.host.Grace)
		}
		return nil
	})
}

// Rise runs stop and frees a player's seat, unless they are still connected through another client than the one that
// asks. A client that gives no name cannot be told from its own stream, so only named streams count against it.
func (w *World) Rise(ctx context.Context, player, client string, stop func() error) (rose bool, err error) {
	err = w.atPlace(player, func(p *place) error {
		if slices.ContainsFunc(p.clients, func(other string) bool { return other != client }) {
			return nil
		}
		rose = true
		err := stop()
		if err != nil {
			return err
		}
		return w.freeSeat(ctx, p)
	})
	return rose, err
}

// Unseat gets a seated player up at once, whether or not they are connected.
func (w *World) Unseat(ctx context.Context, player string) error {
	return w.atPlace(player, func(p *place) error { return w.getUp(ctx, p) })
}

// Connections returns how many streams a player has open.
func (w *World) Connections(player string) (count int) {
	_ = w.atPlace(player, func(p *place) error { // the work returns no error
		count = len(p.clients)
		return nil
	})
	return count
}

// countDown gets a player up after a time, unless they come back or the world closes. It needs the place's lock,
// as do the functions below.
func (w *World) countDown(p *place, wait time.Duration) {
	p.stopCountdown()
	counting, cancel := context.WithCancel(w.ctx)
	p.cancel = cancel
	player := p.seat.Player
	go func() {
		defer cancel()
		select {
		case <-time.After(wait):
		case <-counting.Done():
			return
		}
		err := w.atPlace(player, func(p *place) error {
			if counting.Err() != nil {
				return nil
			}
			err := w.getUp(w.ctx, p)
			if err != nil {
				w.countDown(p, max(w.host.Grace, retryGetUp))
			}
			return err
		})
		if err != nil && !w.closing.Load() {
			w.log.Warn("cannot get a player up who has gone; trying again", "player", player, "error", err)
		}
	}()
}

func (w *World) getUp(ctx context.Context, p *place) error {
	if p.stored {
		err := w.host.GetUp(ctx, w, p.seat)
		if err != nil {
			return err
		}
	}
	return w.freeSeat(ctx, p)
}

func (w *World) storeSeat(ctx context.Context, p *place, seat store.Seat) error {
	err := w.writeSeats(ctx, func(ctx context.Context) error { return w.host.Store.PutSeat(ctx, w.lease, seat) })
	if err != nil {
		return err
	}
	p.seat = seat
	p.sat = true
	p.stored = true
	return nil
}

func (w *World) freeSeat(ctx context.Context, p *place) error {
	if p.stored {
		err := w.writeSeats(ctx, func(ctx context.Context) error { return w.host.Store.DropSeat(ctx, w.lease, p.seat.Player) })
		if err != nil {
			return err
		}
	}
	p.stopCountdown()
	p.sat = false
	p.stored = false
	return nil
}

// writeSeats outlives its caller, so that one who hangs up does not leave the store's seats in doubt.
func (w *World) writeSeats(ctx context.Context, write func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	err := write(ctx)
	if errors.Is(err, store.ErrFenced) {
		w.fail(err)
		return ErrClosed
	}
	return unavailable(err)
}
