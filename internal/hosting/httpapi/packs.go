package httpapi

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// packSources are the body of both routes of a world's packs.
type packSources struct {
	Packs []save.Pack `json:"packs"`
}

func (c *call) packs() error {
	state, err := c.stateAt()
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, packSources{state.Packs.Saved})
}

func (c *call) scripts() error {
	refused, _ := c.server.refusals.of(c.world)
	return c.reply(http.StatusOK, struct {
		host.Scripts
		Problems []wire.Problem `json:"problems"`
		Warnings []wire.Problem `json:"warnings"`
	}{c.world.Scripts(), refused.list(), wire.ProblemsOf(c.server.watched.Load().warningsFor(c.world))})
}

// reload takes the packs in the body, or with none reads the server's own folders again.
func (c *call) reload() error {
	var body packSources
	if err := c.decode(&body); err != nil {
		return err
	}
	var read reading
	if body.Packs != nil {
		read.packs, read.err = c.server.host.Library.Load(body.Packs)
	} else {
		read = c.server.readContent()
		if read.err == nil && !hasAny(c.world.Feed().Latest(), namesOf(read.sources)) {
			return refuse(http.StatusConflict, "this world has none of the packs that the server was started with; send its packs in the body")
		}
	}
	state, err := c.server.reload(c.world, read.packs, read.err)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, map[string]any{"seq": state.Seq, "digest": state.Packs.Digest, "warnings": wire.ProblemsOf(read.warnings)})
}

// A reading is what came of loading the packs that the server's flags name.
type reading struct {
	sources  []*loader.Source
	packs    *history.Packs
	warnings diag.Problems
	err      error // a diag.Problems, unless memory is short
}

func (s *Server) readContent() (read reading) {
	sources, problems, err := launch.FindPacks(s.options.Content)
	if err != nil {
		return reading{err: diag.Problems{{Pos: diag.Pos{File: "packs"}, Message: err.Error()}}}
	}
	read.sources = sources
	read.packs, read.warnings, read.err = s.host.Library.Build(sources, problems)
	return read
}

// reload gives a world the outcome of loading packs, and keeps any refusal for the operator's page.
func (s *Server) reload(w *host.World, packs *history.Packs, err error) (state history.State, _ error) {
	before := w.Feed().Latest().Packs.Digest
	if err == nil {
		state, err = w.Reload(packs)
	}
	if problems, refused := errors.AsType[diag.Problems](err); refused {
		s.refusals.set(w, &refusal{wire.ProblemsOf(problems)})
		s.log.Warn("refused a reload; the old packs keep running", "world", w.Name, "problems", problems.Error())
	} else if err == nil {
		s.refusals.set(w, nil)
		if state.Packs.Digest != before {
			s.log.Info("reloaded the packs", "world", w.Name, "seq", state.Seq)
		}
	}
	return state, err
}

// noteUnusedContent warns an operator who starts with other flags or files than the stored world has.
func (s *Server) noteUnusedContent(ctx context.Context) {
	content := s.options.Content
	fromFlags := content.Sources == nil
	if fromFlags && content.World != "" {
		s.log.Warn("the store has worlds already, so --world is only for new ones")
	}
	if fromFlags && content.Game == "" && len(content.Packs) == 0 {
		return
	}
	w, err := s.host.World(ctx, wire.DefaultWorld)
	if err != nil {
		return
	}
	read := s.readContent()
	state := w.Feed().Latest()
	followed := s.options.Watch && hasAny(state, namesOf(read.sources))
	if followed || (read.err == nil && read.packs.Digest == state.Packs.Digest) {
		return
	}
	advice := "use Config.Watch, PUT /v1/worlds/main/packs, or another Config.Store"
	if fromFlags {
		advice = "use --watch, PUT /v1/worlds/main/packs, or another --data"
	}
	s.log.Warn("the world keeps its stored packs, which are not those named now; "+advice, "world", w.Name)
}

func namesOf(sources []*loader.Source) (names []string) {
	for _, source := range sources {
		names = append(names, source.Name)
	}
	return names
}

// hasAny reports whether a world runs a pack that has one of the names.
func hasAny(state history.State, names []string) bool {
	return slices.ContainsFunc(state.Packs.Sources, func(source *loader.Source) bool { return slices.Contains(names, source.Name) })
}

// A refusal is why a world's last reload failed.
type refusal struct{ problems []wire.Problem }

func (r *refusal) list() []wire.Problem {
	if r == nil {
		return nil
	}
	return r.problems
}

type refusals struct {
	mu      sync.Mutex
	byWorld map[int64]*refusal
	changed chan struct{}
}

// of returns a world's refusal or nil, and a channel that is closed when any world's changes.
func (r *refusals) of(w *host.World) (*refusal, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed == nil {
		r.changed = make(chan struct{})
	}
	return r.byWorld[w.Archive.World], r.changed
}

func (r *refusals) set(w *host.World, refused *refusal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byWorld == nil {
		r.byWorld = map[int64]*refusal{}
	}
	r.byWorld[w.Archive.World] = refused
	if refused == nil {
		delete(r.byWorld, w.Archive.World)
	}
	if r.changed != nil {
		close(r.changed)
		r.changed = nil
	}
}
