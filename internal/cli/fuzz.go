package cli

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/fuzz"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
	"github.com/sandboxctl/sandboxctl/scripting"
)

type fuzzFlags struct {
	reportFlags
	requests int
	dryRun   bool
}

func (a *app) fuzzCommand() *cobra.Command {
	var f fuzzFlags
	command := &cobra.Command{
		Use:   "fuzz [PACK...]",
		Short: "Play packs at random, and write a test for each bug found",
		Long: `Play seeded games of each pack named, in the world that its tests start in. Several players send
built-in requests and the packs' own, leave, die and come back, and the games are steered towards
lines of Lua that have not run yet.

A fault is a script that fails, a budget that is used up, or a sandbox.invariant that is broken. Each
is shrunk to a few requests, and written into the pack's tests/ as a test that fails until it is fixed.

The same packs, tests and --seed give the same games. Ctrl-C ends the search and keeps what it has
found. The exit status is 1 if there are faults, and 2 if a pack does not load.`,
		Example: `  sandboxctl fuzz mypack
  sandboxctl fuzz mypack --seed random --requests 5000000
  sandboxctl fuzz mypack --pack otherpack --dry-run`,
		ValidArgsFunction: completeFolders,
		RunE:              func(command *cobra.Command, args []string) error { return a.fuzz(command.Context(), &f, args) },
	}
	f.register(command, "start each game from the save in `FILE`, which is not changed")
	flags := command.Flags()
	flags.Lookup("seed").Usage = "choose the games by `N`, any 64-bit integer, or \"random\" (default 1); the world keeps its own seed"
	flags.IntVar(&f.requests, "requests", 200_000, "send `N` requests to each pack, ticks included")
	flags.BoolVar(&f.dryRun, "dry-run", false, "write no tests")
	return command
}

// takeSeed returns the seed of the search. The world keeps its own, so that a find fails under test as it is.
func (f *fuzzFlags) takeSeed() uint64 {
	seed := f.Seed.Or(1)
	if f.SecretSeed {
		seed = uint64(rand.Uint32()) // it is printed, and short enough to type
	}
	f.Seed = engine.Optional[uint64]{}
	f.SecretSeed = false
	return seed
}

// A fuzzer fuzzes packs. Its exported fields are what fuzz --json prints.
type fuzzer struct {
	OK    bool          `json:"ok"`
	Seed  uint64        `json:"seed,string"` // JavaScript would round a number
	Packs []*fuzzedPack `json:"packs"`

	app       *app
	flags     *fuzzFlags
	known     []string // the keys of the faults so far, since packs may share a dependency
	unwritten error
}

func (a *app) fuzz(ctx context.Context, f *fuzzFlags, packs []string) error {
	if f.requests < 1 {
		return fmt.Errorf("--requests is %d; it must be at least 1", f.requests)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C need not wait for a slow game
	z := &fuzzer{Seed: f.takeSeed(), app: a, flags: f}
	each, err := a.forTesting(&f.worldFlags, packs)
	if err != nil {
		return err
	}
	for _, options := range each {
		if err := z.fuzzPack(ctx, options, f.requests); err != nil {
			return err
		}
	}
	z.OK = len(z.known) == 0
	if f.json {
		a.printJSON(z)
	}
	switch {
	case z.unwritten != nil:
		return z.unwritten
	case !z.OK:
		return errFound
	}
	return nil
}

// fuzzPack gives half of a modpack's requests to its members, each by itself, where finds are shortest.
func (z *fuzzer) fuzzPack(ctx context.Context, options launch.Options, requests int) error {
	if ctx.Err() != nil {
		return nil // an interrupted search still reports
	}
	options.Coverage = &scripting.Coverage{}
	options.Log = nil // thousands of games would print
	s, problems, err := launch.Open(options)
	switch {
	case err != nil:
		return err
	case problems.HasErrors():
		return problems
	case len(s.Named) == 0:
		return fmt.Errorf("%s: a save has no folder for tests; name the pack to fuzz", options.World)
	}
	z.app.noteProblems(problems)
	members := eachMember(options, s.Named[0])
	left := requests
	for _, member := range members {
		share := requests / 2 / len(members)
		left -= share
		if err := z.fuzzPack(ctx, member, share); err != nil {
			return err
		}
	}
	z.search(ctx, packtest.Suite{Packs: s.Packs, Source: s.Named[0], World: s.World}, options, left)
	return nil
}

func (z *fuzzer) search(ctx context.Context, suite packtest.Suite, options launch.Options, requests int) {
	soFar := func() packtest.Covered {
		covered := packtest.Covered{}
		covered.AddLoaded(options.Coverage, suite.Packs, suite.Source)
		return covered
	}
	bar := z.app.startProgress(int64(requests), "request", true)
	report := fuzz.Run(ctx, fuzz.Options{
		Suite: suite, Coverage: options.Coverage, Seed: z.Seed, Requests: requests, Known: z.known, Progress: z.app.fuzzProgress(bar, soFar),
	})
	bar.stop()
	for _, find := range report.Finds {
		z.known = append(z.known, find.Fault.Key())
	}
	covered := packtest.Covered{}
	covered.Add(options.Coverage, suite.Packs, suite.Source)
	fuzzed := newFuzzedPack(suite.Source, report, covered)
	fuzzed.Interrupted = ctx.Err() != nil
	if !z.flags.dryRun {
		z.unwritten = errors.Join(z.unwritten, fuzzed.writeTests(z.Seed, repeatedFlags(&z.flags.worldFlags, options)))
	}
	if !z.flags.json {
		z.app.printFuzzed(fuzzed, z.Seed)
	}
	z.Packs = append(z.Packs, fuzzed)
}

// fuzzProgress notes beside the bar what has been reached and found. Where there is no bar, it logs that now and then.
func (a *app) fuzzProgress(bar *progress, cover func() packtest.Covered) func(requests, finds int) {
	interval := 10 * time.Second
	if bar.visible {
		interval = time.Second / 2
	}
	noted := time.Now()
	return func(requests, finds int) {
		bar.setInputs(uint64(requests))
		if time.Since(noted) < interval {
			return
		}
		noted = time.Now()
		note := fmt.Sprintf(", %s of lines, %s", percentOf(cover().Total()), render.Count(finds, "fault"))
		bar.note.Store(&note)
		if !bar.visible {
			a.notef("%s%s so far", render.Count(requests, "request"), note)
		}
	}
}

// repeatedFlags returns the flags, each after a space, without which test would open other packs or another world.
func repeatedFlags(given *worldFlags, options launch.Options) (flags string) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags += " --" + name + " " + forShell(value)
			}
		}
	}
	add("pack", packsBeside(options)...)
	add("pack-path", given.PackPaths...)
	add("world", options.World)
	for _, setting := range options.Settings {
		add("set", setting.Name+"="+setting.Text)
	}
	return flags
}

// forShell quotes an argument that has spaces, in the way that every shell takes.
func forShell(argument string) string {
	if strings.ContainsAny(argument, " '&();") {
		return `"` + argument + `"`
	}
	return argument
}
