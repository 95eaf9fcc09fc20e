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
	feed := c.world.Feed()
	return c.reply(http.StatusOK, map[string]any{"failures": feed.Failures(), "profile": feed.Latest().Packs.Profile(), "problems": refused.list()})
}

// reload takes the packs in the body, or with none reads the server's own folders again.
func (c *call) reload() error {
	var body packSources
	if err := c.decode(&body); err != nil {
		return err
	}
	var packs *history.Packs
	var err error
	if body.Packs != nil {
		packs, err = c.server.host.Library.Load(body.Packs)
	} else {
		var sources []*loader.Source
		sources, packs, err = c.server.readContent()
		if err == nil && !hasAny(c.world, namesOf(sources)) {
			return refuse(http.StatusConflict, "this world has none of the packs that the server was started with; send its packs in the body")
		}
	}
	state, err := c.server.reload(c.world, packs, err)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, map[string]any{"seq": state.Seq, "digest": state.Packs.Digest})
}

// readContent loads the packs that the server's flags name, as they are now. The error is a diag.Problems.
func (s *Server) readContent() ([]*loader.Source, *history.Packs, error) {
	sources, problems, err := launch.FindPacks(s.options.Content)
	if err != nil {
		return nil, nil, diag.Problems{{Pos: diag.Pos{File: "packs"}, Message: err.Error()}}
	}
	packs, err := s.host.Library.Build(sources, problems)
	return sources, packs, err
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
	sources, packs, err := s.readContent()
	followed := s.options.Watch && hasAny(w, namesOf(sources))
	if followed || (err == nil && packs.Digest == w.Feed().Latest().Packs.Digest) {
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
func hasAny(w *host.World, names []string) bool {
	return slices.ContainsFunc(w.Feed().Latest().Packs.Sources, func(source *loader.Source) bool { return slices.Contains(names, source.Name) })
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
