// Package fuzz plays a pack by itself in search of faults, and shrinks each to a short game.
//
// States are immutable, so the fuzzer keeps every position that reached new Lua, and plays on from it at no
// cost. All its choices come from one seeded generator: the same packs and seed give the same finds.
package fuzz

import (
	"context"
	"math/rand/v2"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// Options say what to play, and for how long.
type Options struct {
	Suite    packtest.Suite      // the pack, and the world that each game starts in
	Coverage *scripting.Coverage // that the packs were loaded with
	Seed     uint64
	Requests int      // to send, ticks and rejected ones included, but not those that shrink a find
	Known    []string // the keys of faults that need not be found again

	Progress func(requests, finds int) // called after each game
	Sent     func(engine.Table)        // called for each request that counts
}

// A Report is what came of the search.
type Report struct {
	Requests int
	Finds    []*Find
}

const (
	// maxFinds ends a search early: a pack with so many faults needs mending before it needs more.
	maxFinds = 20
	// maxLimits is how often one type of request may use up a budget, which is slow, before it is left out.
	maxLimits = 3
)

type fuzzer struct {
	Options
	dice
	rules  *engine.GameRules
	root   *position
	themes *themes
	corpus corpus
	sights []engine.Cell // where the starting world has something of each kind

	sent, ticks int
	glances     int
	limits      map[string]int // by type of request
	finds       []*Find
	expected    map[string]bool // by key: the faults that are known, or that the pack's own tests ask for
}

// Run searches until the requests are spent or ctx is done.
func Run(ctx context.Context, options Options) Report {
	f := &fuzzer{
		Options: options,
		dice:    dice{rand.New(rand.NewPCG(options.Seed, 0))}, // games must be repeatable
		rules:   options.Suite.World.Rules(),
		root:    &position{world: options.Suite.World, screens: packtest.NewScreens(options.Suite.Packs)},
		themes:  newThemes(options.Suite.Packs, options.Suite.Source),
		sights:  findSights(options.Suite.World),

		limits:   map[string]int{},
		expected: map[string]bool{},
	}
	for _, key := range options.Known {
		f.expected[key] = true
	}
	f.Coverage.Discovered() // loading reached these
	f.learnFromTests()
	for !f.isDone() && ctx.Err() == nil {
		before := f.sent
		f.themes.weigh(f.Coverage, f.sent)
		f.playGame()
		f.sent = max(f.sent, before+1) // so that the search ends even if nothing can be sent
		if f.Progress != nil {
			f.Progress(f.sent, len(f.finds))
		}
	}
	return Report{Requests: f.sent, Finds: f.finds}
}

func (f *fuzzer) isDone() bool { return f.sent >= f.Requests || len(f.finds) >= maxFinds }

// playGame plays on from the start, or from a lead, or changes the past of a lead.
func (f *fuzzer) playGame() {
	g := f.newGame(f.root, f.themes.choose(f.dice))
	lead := f.corpus.choose(f.dice)
	if lead != nil && f.chance(85) {
		g.at = lead.at
		if f.chance(70) {
			g.theme = lead.theme
		}
		g.follow(lead)
	}
	moves := 2 + f.IntN(16)
	if f.chance(5) {
		moves *= 10
	}
	for range moves {
		g.move()
	}
}
