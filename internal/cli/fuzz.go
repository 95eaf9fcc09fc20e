package cli

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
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
		seed = uint64(rand.Uint32()) //nolint:gosec // it is printed, and short enough to type
	}
	f.Seed = engine.Optional[uint64]{}
	f.SecretSeed = false
	return seed
}

func (a *app) fuzz(ctx context.Context, f *fuzzFlags, packs []string) error {
	if f.requests < 1 {
		return fmt.Errorf("--requests is %d; it must be at least 1", f.requests)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C need not wait for a slow game
	report := fuzzReport{OK: true, Seed: f.takeSeed()}
	each, err := a.forTesting(&f.worldFlags, packs)
	if err != nil {
		return err
	}
	var unwritten error
	for _, options := range each {
		fuzzed, err := a.fuzzPack(ctx, f, options, report.Seed)
		if err != nil {
			return err
		}
		if !f.dryRun {
			unwritten = errors.Join(unwritten, fuzzed.writeTests(report.Seed, f.repeatedBy(options)))
		}
		if !f.json {
			a.printFuzzed(fuzzed, report.Seed)
		}
		report.OK = report.OK && len(fuzzed.Finds) == 0
		report.Packs = append(report.Packs, fuzzed)
	}
	if f.json {
		a.printJSON(report)
	}
	switch {
	case unwritten != nil:
		return unwritten
	case !report.OK:
		return errFound
	}
	return nil
}

func (a *app) fuzzPack(ctx context.Context, f *fuzzFlags, options launch.Options, seed uint64) (*fuzzedPack, error) {
	options.Coverage = &scripting.Coverage{}
	options.Log = nil // thousands of games would print
	s, problems, err := launch.Open(options)
	switch {
	case err != nil:
		return nil, err
	case problems.HasErrors():
		return nil, problems
	case len(s.Named) == 0:
		return nil, fmt.Errorf("%s: a save has no folder for tests; name the pack to fuzz", options.World)
	}
	a.noteProblems(problems)
	suite := packtest.Suite{Packs: s.Packs, Source: s.Named[0], World: s.World}
	cover := func() packtest.Covered {
		covered := packtest.Covered{}
		covered.Add(options.Coverage, s.Packs, suite.Source)
		return covered
	}
	bar := a.startProgress(int64(f.requests), "request", true)
	report := fuzz.Run(ctx, fuzz.Options{
		Suite: suite, Coverage: options.Coverage, Seed: seed, Requests: f.requests, Progress: a.fuzzProgress(bar, cover),
	})
	bar.stop()
	return newFuzzedPack(suite.Source, report, cover()), nil
}

// fuzzProgress notes beside the bar what has been reached and found. Where there is no bar, it logs that now and then.
func (a *app) fuzzProgress(bar *progress, cover func() packtest.Covered) func(requests, finds int) {
	interval := 10 * time.Second
	if bar.visible {
		interval = time.Second / 2
	}
	noted := time.Now()
	return func(requests, finds int) {
		bar.setInputs(uint64(requests)) //nolint:gosec // it is a count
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

// repeatedBy returns the flags, each after a space, without which test would open other packs or another world.
func (f *fuzzFlags) repeatedBy(options launch.Options) (flags string) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags += " --" + name + " " + value
			}
		}
	}
	if len(options.Packs) > 0 {
		add("pack", options.Packs[1:]...)
	}
	add("pack-path", f.PackPaths...)
	add("game", f.Game)
	add("world", options.World)
	for _, setting := range f.Settings {
		add("set", setting.Name+"="+setting.Text)
	}
	return flags
}
