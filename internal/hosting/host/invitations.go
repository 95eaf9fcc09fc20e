package host

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/text/names"
)

// A Taken error says why no token is issued: its player could be taken for somebody or something else.
type Taken struct{ message string }

func (t *Taken) Error() string { return t.message }

// IssueToken lets a player into a stored world, whose latest state is given. Their earlier tokens stay good.
// The error may be a [*Taken].
func IssueToken(ctx context.Context, s store.Store, world int64, state engine.WorldState, player string) (string, error) {
	if err := checkLookalikes(ctx, s, world, state, player); err != nil {
		return "", err
	}
	return addToken(ctx, s, world, state, player)
}

// Invite is [IssueToken] for a live world. No request and no other invitation takes the ID meanwhile.
func (w *World) Invite(ctx context.Context, player string) (string, error) {
	w.passes.inviting.Lock()
	defer w.passes.inviting.Unlock()
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if err := checkLookalikes(ctx, w.host.Store, w.lease.World, w.feed.Latest().World, player); err != nil {
		return "", err
	}
	var token string
	_, err := w.take(func(d *delta) (err error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout) // the turn may have been long in coming
		defer cancel()
		token, err = addToken(ctx, w.host.Store, w.lease.World, d.end.World, player)
		return err
	})
	return token, err
}

func addToken(ctx context.Context, s store.Store, world int64, state engine.WorldState, player string) (string, error) {
	if kind := state.ThingWithID(player); kind != "" {
		return "", &Taken{fmt.Sprintf("the ID %q belongs to %s, and a token is for a player", player, kind)}
	}
	token := NewToken()
	hash := HashToken(token)
	return token, unavailable(s.AddToken(ctx, store.Token{Hash: hash[:], World: world, Player: player}))
}

// checkLookalikes refuses a newcomer who could be taken for a player who is invited, or whom the world knows.
func checkLookalikes(ctx context.Context, s store.Store, world int64, state engine.WorldState, player string) error {
	invited, err := s.Invited(ctx, world)
	if err != nil {
		return unavailable(err)
	}
	_, isIn := state.Player(player)
	_, hasLeft := state.AbsentPlayer(player)
	if isIn || hasLeft || invited[player] > 0 {
		return nil
	}
	plain := names.Plain(player)
	duplicate := func(other string) error {
		return &Taken{fmt.Sprintf("%+q is a duplicate of the ID or the name of the player %+q; "+
			"spaces at the ends, invisible characters and Unicode form do not tell names apart", player, other)}
	}
	for _, other := range slices.Sorted(maps.Keys(invited)) {
		if names.Plain(other) == plain {
			return duplicate(other)
		}
	}
	for _, other := range append(state.Players(), state.AbsentPlayers()...) {
		if names.Plain(other.ID()) == plain || names.Plain(other.Name()) == plain {
			return duplicate(other.ID())
		}
	}
	return nil
}

// isAnswerable reports whether a request, with its results, is to blame for a new ID. One that lets time pass is
// so only for an ID that it names, or else a timer that takes a forbidden ID would stop time for good.
func isAnswerable(results []engine.Result, id string) bool {
	ticks := slices.ContainsFunc(results, func(result engine.Result) bool {
		_, isTick := result.Request.(engine.Tick)
		return isTick
	})
	return !ticks || bytes.Contains(engine.AppendJSON(nil, engine.RequestTable(results[0].Request)), engine.AppendJSON(nil, engine.String(id)))
}

// checkNewID returns the rejection of a request that has given a mob or a chest an ID, if it may not have that one.
func (w *World) checkNewID(ctx context.Context, p *progress, id string) (rejection *engine.Rejection, err error) {
	if refusal := p.Sender.CheckID(id); refusal != nil {
		rejection = &engine.Rejection{Code: engine.BadRequest, Message: refusal.Error()}
	} else if p.invited == nil {
		err = w.readInvited(ctx, p)
	}
	if p.invited[id] {
		rejection = &engine.Rejection{Code: engine.DuplicateID, Message: fmt.Sprintf("the ID %q belongs to an invited player", id)}
	}
	return rejection, err
}

// readInvited asks the store in each job that needs to know, since another process may issue tokens too.
func (w *World) readInvited(ctx context.Context, p *progress) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	invited, err := w.host.Store.Invited(ctx, w.lease.World)
	p.invited = map[string]bool{p.From.By: true} // an account has no token
	for player := range invited {
		p.invited[player] = true
	}
	return unavailable(err)
}
