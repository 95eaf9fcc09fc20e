package httpapi

import (
	"errors"
	"net/http"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

// whileAside has the routes that still work for the operator when a world cannot open. A fork reads the store anyway.
var whileAside = map[string]func(*call, *host.SetAside) error{
	"DELETE /v1/worlds/{world}":        (*call).deleteAside,
	"GET /v1/worlds/{world}/state":     (*call).exportAside,
	"GET /v1/worlds/{world}/log":       func(c *call, aside *host.SetAside) error { return c.sendLog(aside.Archive, aside.Head) },
	"GET /v1/worlds/{world}/snapshots": func(c *call, aside *host.SetAside) error { return c.checkSnapshots(aside.Archive) },
}

func (c *call) handleAside(aside *host.SetAside) error {
	handle := whileAside[c.route.pattern]
	if handle == nil || !c.caller.Operator {
		return aside
	}
	if err := c.checkQuery(); err != nil {
		return err
	}
	return handle(c, aside)
}

func (c *call) deleteAside(aside *host.SetAside) error {
	return c.delete(aside.Name, func() error { return c.server.host.DeleteAside(c.ctx, aside) })
}

func (c *call) exportAside(aside *host.SetAside) error {
	seq, err := c.number("at", aside.Head)
	if err != nil {
		return err
	}
	if seq > aside.Head {
		return errNotYet(seq, aside.Head)
	}
	found, err := c.rescue(aside.Archive, seq, c.r.URL.Query().Get("at") != "")
	switch {
	case err != nil:
		return err
	case found.sealed != nil:
		return c.streamSave(found.sealed.Seq, found.sealed.Save)
	}
	return c.sendSave(found.state)
}

// A rescued is a state, or else a snapshot that cannot be loaded here.
type rescued struct {
	state  history.State
	sealed *history.Sealed
}

// rescue returns the state at a seq. Unless that exact one is wanted, it settles for the latest that can be had.
func (c *call) rescue(archive history.Archive, seq uint64, exact bool) (found rescued, err error) {
	archive = c.paying(archive)
	archive.Reserve = c.server.host.MakingRoom(archive.Reserve)
	if exact {
		found.state, err = archive.At(c.ctx, seq)
	} else {
		found.state, err = archive.Salvage(c.ctx, seq)
	}
	if !errors.Is(err, memory.ErrFull) && !errors.Is(err, history.ErrDamaged) {
		return found, err
	}
	sealed, sealedErr := archive.Sealed(c.ctx, seq)
	if sealedErr != nil || (exact && sealed.Seq != seq) {
		return found, err
	}
	return rescued{sealed: &sealed}, nil
}

// paying returns an archive whose states count against the server's memory until the call ends.
func (c *call) paying(archive history.Archive) history.Archive {
	hold := c.server.host.Memory.NewAccount().NewHold()
	c.atEnd(hold.Release)
	archive.Reserve = hold.Resize
	return archive
}

func (c *call) snapshots() error {
	return c.world.Read(c.ctx, func() error { return c.checkSnapshots(c.world.Archive) })
}

func (c *call) checkSnapshots(archive history.Archive) error {
	from, err := c.number("from", 0)
	if err != nil {
		return err
	}
	check, err := c.paying(archive).CheckSnapshots(c.ctx, from)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, check)
}
