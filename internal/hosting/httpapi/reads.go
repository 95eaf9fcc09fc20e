package httpapi

import (
	"image"
	"net/http"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// stateAt returns the latest state, or for the operator the one that the query names.
func (c *call) stateAt() (history.State, error) {
	latest, err := c.world.State(c.ctx)
	if err == nil {
		err = c.caller.CheckSelf(latest.World)
	}
	if err != nil {
		return latest, err
	}
	seq, err := c.number("at", latest.Seq)
	if c.caller.Operator && c.r.URL.Query().Get("at") != "" {
		latest = host.Uncounted(latest)
	}
	switch {
	case err != nil || seq == latest.Seq:
		return latest, err
	case !c.caller.Operator:
		return latest, refuse(http.StatusForbidden, "past states are for the operator")
	}
	if err := c.checkSeq(seq, latest.Seq); err != nil {
		return latest, err
	}
	return c.pastState(seq)
}

// pastState returns a state that counts against the server's memory until the call ends.
func (c *call) pastState(seq uint64) (history.State, error) {
	state, release, err := c.world.At(c.ctx, seq)
	c.atEnd(release)
	return state, err
}

func errNotYet(seq, latest uint64) error {
	return refuse(http.StatusNotFound, "there is no seq %d yet; the world is at %d", seq, latest)
}

// checkSeq refuses a seq that has not come yet, or whose state is no longer kept.
func (c *call) checkSeq(seq, latest uint64) error {
	if seq > latest {
		return errNotYet(seq, latest)
	}
	if seq == latest {
		return nil
	}
	oldest, err := c.oldest()
	if err == nil && seq < oldest {
		return refuse(http.StatusGone, "seq %d is no longer kept; the history starts at %d", seq, oldest)
	}
	return err
}

func (c *call) oldest() (uint64, error) {
	return c.server.host.Store.Oldest(c.ctx, c.world.Archive.World)
}

func (c *call) view() error {
	query := c.r.URL.Query()
	if err := c.playAs(query.Get("player")); err != nil {
		return err
	}
	var area image.Rectangle
	if text := query.Get("area"); text != "" {
		var err error
		area, err = render.ParseArea(text)
		if err != nil {
			return badRequest("%v", err)
		}
		if max(area.Dx(), area.Dy()) > view.MaxSide {
			return badRequest("an area has at most %d cells a side", view.MaxSide)
		}
	}
	state, err := c.stateAt()
	if err != nil {
		return err
	}
	return c.replyInTurn(func() any {
		seen := view.Of(state, c.caller, area)
		c.world.NoteFailure(state, seen.Failure)
		return seen
	})
}

// replyInTurn makes a reply as one of the world's readers, and so at the cost of a player's time.
func (c *call) replyInTurn(describe func() any) error {
	var text []byte
	err := c.world.Read(c.ctx, func() error {
		text = encode(describe())
		return nil
	})
	if err != nil {
		return err
	}
	return c.replyRaw(http.StatusOK, text)
}

func (c *call) content() error {
	state, err := c.stateAt()
	if err != nil {
		return err
	}
	return c.replyInTurn(func() any {
		content := view.ContentOf(state.Packs, c.caller.Operator)
		content.Conduct = view.ConductOf(state.World, c.server.host.TickRate)
		return content
	})
}
