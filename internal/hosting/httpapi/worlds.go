package httpapi

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// ensureWorld creates the default world in a store that has none. Several servers may try at once.
func (s *Server) ensureWorld(ctx context.Context) error {
	stored, err := s.host.Store.List(ctx)
	if err != nil {
		return err
	}
	if len(stored) > 0 {
		s.noteUnusedContent(ctx)
		s.noteUnmetSettings(ctx)
		return nil
	}
	start, err := s.startingState(s.options.Content)
	if err == nil {
		err = s.host.Create(ctx, wire.DefaultWorld, start)
	}
	if errors.Is(err, store.ErrExists) {
		return nil
	}
	return err
}

func (s *Server) startingState(options launch.Options) (_ history.State, err error) {
	defer memory.Catch(&err)
	options.Log = s.host.Library.Log
	options.Gate = s.host.Library.Gate
	opened, problems, err := launch.Open(options.WithSecretSeed())
	switch {
	case err != nil:
		return history.State{}, err
	case problems.HasErrors():
		return history.State{}, problems
	}
	for _, warning := range problems {
		s.log.Warn(warning.String())
	}
	return history.State{World: opened.World, Packs: s.host.Library.Adopt(opened.Packs)}, nil
}

func gameNames() []string { return append([]string{content.Name}, games.Names()...) }

func (c *call) listGames() error {
	return c.reply(http.StatusOK, map[string]any{"games": gameNames()})
}

func (c *call) listWorlds() error {
	stored, err := c.server.host.Store.List(c.ctx)
	if err != nil {
		return err
	}
	entries := make([]wire.ListedWorld, len(stored))
	for i, world := range stored {
		entries[i] = wire.ListedWorld{Name: world.Name, Seq: world.Head, Server: world.OwnerURL, Problem: textOf(c.server.host.Trouble(world.Name))}
	}
	return c.reply(http.StatusOK, wire.Worlds{Worlds: entries})
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func describe(name string, state history.State, oldest uint64) wire.World {
	w := state.World
	described := wire.World{Name: name, Seq: state.Seq, Oldest: oldest, Tick: w.Ticks(), Paused: w.Paused(), Players: slices.Collect(w.PlayerIDs())}
	described.Bytes = w.Bytes()
	for _, source := range state.Packs.Sources {
		described.Packs = append(described.Packs, source.Name)
	}
	return described
}

func (c *call) describeWorld() error {
	state, err := c.world.State(c.ctx)
	if err != nil {
		return err
	}
	oldest, err := c.oldest()
	if err != nil {
		return err
	}
	described := describe(c.world.Name, state, oldest)
	described.Problem = textOf(c.world.Trouble())
	return c.reply(http.StatusOK, described)
}

func (c *call) deleteWorld() error {
	return c.delete(c.world.Name, func() error {
		defer c.server.refusals.set(c.world, nil)
		return c.world.Delete(c.ctx)
	})
}

func (c *call) delete(name string, remove func() error) error {
	if c.r.URL.Query().Get("confirm") != name {
		return badRequest("this removes the world and its history for good; add ?confirm=%s", name)
	}
	if err := remove(); err != nil {
		return err
	}
	c.server.log.Info("deleted a world", "world", name)
	return c.reply(http.StatusOK, map[string]any{"deleted": name})
}

// A newWorld has at most one of Game, Save and From. With none it starts as the server's flags say.
type newWorld struct {
	Name string         `json:"name"`
	Game string         `json:"game"`
	Seed *uint64        `json:"seed"`
	Save jsontext.Value `json:"save"`
	From *fork          `json:"from"`
}

type fork struct {
	World string  `json:"world"`
	Seq   *uint64 `json:"seq"`
}

func (c *call) createWorld() error {
	wanted, err := c.readNewWorld()
	if err != nil {
		return err
	}
	if err := host.CheckName(wanted.Name); err != nil {
		return badRequest("%v", err)
	}
	start, err := c.startOf(wanted)
	if err != nil {
		return err
	}
	described, err := c.create(wanted.Name, start)
	if err != nil {
		return err
	}
	if wanted.From != nil {
		described.ForkedAt = new(described.Seq)
	}
	described.WillReload = c.server.watched.Load().willReload(start.state)
	described.Seq = 0
	c.server.log.Info("created a world", "world", wanted.Name)
	return c.reply(http.StatusCreated, described)
}

// create describes the world with the seq that its start had.
func (c *call) create(name string, start rescued) (wire.World, error) {
	if start.sealed == nil {
		return describe(name, start.state, 0), c.server.host.Create(c.ctx, name, start.state)
	}
	first := start.sealed.Snapshot
	first.Seq = 0
	described := wire.World{Name: name, Seq: start.sealed.Seq, Bytes: first.Bytes, Problem: "it was copied without being opened"}
	return described, c.server.host.Store.Create(c.ctx, name, first)
}

// readNewWorld also takes a save file as it is, if the query has the name.
func (c *call) readNewWorld() (wanted newWorld, err error) {
	wanted.Name = c.r.URL.Query().Get("name")
	if wanted.Name == "" {
		err = c.decode(&wanted)
		if err != nil && bytes.Contains(c.text[:min(len(c.text), 64)], []byte(`"format"`)) {
			err = badRequest("to create a world from a save, add ?name=NAME")
		}
		return wanted, err
	}
	text, err := c.bodyText()
	wanted.Save = append(jsontext.Value{}, text...)
	return wanted, err
}

func (c *call) startOf(wanted newWorld) (start rescued, err error) {
	fresh := wanted.Game != "" || wanted.Seed != nil
	switch {
	case (fresh && (wanted.Save != nil || wanted.From != nil)) || (wanted.Save != nil && wanted.From != nil):
		return start, badRequest(`give at most one of "game", "save" and "from"; "seed" goes with "game"`)
	case wanted.From != nil:
		return c.forkOf(*wanted.From)
	case wanted.Save != nil:
		start.state, err = c.uploadedState(wanted.Save)
	default:
		start.state, err = c.freshState(wanted)
	}
	return start, err
}

func (c *call) uploadedState(saved []byte) (history.State, error) {
	const copies = 4 // of its text, that checking a save takes
	hold := c.server.host.Memory.NewAccount().NewHold()
	defer hold.Release()
	if err := hold.Resize(copies * int64(len(saved))); err != nil {
		return history.State{}, err
	}
	state, err := c.server.host.Library.ReadSave(string(saved))
	if _, ofPacks := errors.AsType[diag.Problems](err); err != nil && !ofPacks && !errors.Is(err, memory.ErrFull) {
		err = badRequest("%v", err)
	}
	return state, err
}

func (c *call) freshState(wanted newWorld) (history.State, error) {
	options := c.server.options.Content
	switch {
	case wanted.Game == content.Name:
		options = launch.Options{Packs: []string{content.Name}, Settings: options.SettingsOfEngine()}
	case slices.Contains(games.Names(), wanted.Game):
		options = launch.Options{Game: wanted.Game, Settings: options.SettingsOfEngine()}
	case wanted.Game != "":
		return history.State{}, badRequest("unknown game %.80q%s", wanted.Game, suggest.Choices(wanted.Game, gameNames()))
	}
	if wanted.Seed != nil {
		options.Seed = engine.Some(*wanted.Seed)
		options.SecretSeed = false
	}
	return c.server.startingState(options)
}

// forkOf reads the store, so it works whichever server has the world. With no seq, a world that cannot
// open is forked as late as it can be.
func (c *call) forkOf(from fork) (rescued, error) {
	h := c.server.host
	if host.CheckName(from.World) != nil {
		return rescued{}, noSuchWorld(from.World)
	}
	stored, err := h.Store.World(c.ctx, from.World)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return rescued{}, noSuchWorld(from.World)
	case err != nil:
		return rescued{}, err
	case from.Seq != nil && *from.Seq > stored.Head:
		return rescued{}, errNotYet(*from.Seq, stored.Head)
	}
	archive := history.Archive{Store: h.Store, World: stored.ID, Library: h.Library}
	if from.Seq != nil {
		return c.rescue(archive, *from.Seq, true)
	}
	_, err = h.World(c.ctx, from.World)
	_, isAside := errors.AsType[*host.SetAside](err)
	return c.rescue(archive, stored.Head, !isAside)
}
