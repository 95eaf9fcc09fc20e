package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

type testFlags struct {
	reportFlags
	cover, watch bool
	lcov         string
}

func (a *app) testCommand() *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use:   "test [PACK...]",
		Short: "Run the packs' tests and check what they expect",
		Long: `Run each tests/*.jsonl and tests/*.lua of the packs named on a fresh world: --world, else the
pack's tests/world.toml, else the one that run would choose. Each pack is tested by itself, with
what it depends on and any given with --pack.

A request must succeed, unless its "expect" says "ok": false or "ok": "any". "expect" is matched
against the result that run --json prints: objects on the keys given, lists item by item. Its key
"follow_ups" lists the results of the requests that this one caused. A test also fails if it breaks
a sandbox.invariant, or if a script fails where "expect" does not ask for that.

  {"type": "join", "actor": "ada"}
  {"type": "move", "actor": "bob", "at": [1, 1], "expect": {"ok": false}}

A test in Lua may require the pack's modules, and has test.send, test.call, test.equal and test.case.

The exit status is 1 if a test fails or a pack's tests could not run, and 2 if a test cannot be read.`,
		Example: `  sandboxctl test                            # ./content, else the pack that you are in
  sandboxctl test mypack --cover --watch
  sandboxctl test mods/*
  sandboxctl test mypack --pack otherpack    # do its tests still pass beside another?`,
		ValidArgsFunction: completeFolders,
		RunE: func(command *cobra.Command, args []string) error {
			if f.watch {
				return a.watchTests(command.Context(), &f, args)
			}
			return a.newTester(&f).run(args)
		},
	}
	f.register(command, "start each test from the save in `FILE`, which is not changed")
	command.Flags().BoolVar(&f.cover, "cover", false, "report which lines of Lua the tests ran")
	command.Flags().StringVar(&f.lcov, "lcov", "", "as --cover, and write the lines to `FILE` in the LCOV format")
	command.Flags().BoolVar(&f.watch, "watch", false, "run again whenever a file changes, until interrupted")
	return command
}

// A tester runs the tests of packs. Its exported fields are what test --json prints.
type tester struct {
	OK       bool                 `json:"ok"`
	Passed   int                  `json:"passed"` // files
	Failed   int                  `json:"failed"`
	Tests    []packtest.Outcome   `json:"tests"`
	Problems []checkedProblem     `json:"problems"`
	NotRun   []string             `json:"not_run"`  // packs whose tests could not run
	NoTests  []string             `json:"no_tests"` // packs that have none
	Coverage []packtest.FileCover `json:"coverage,omitzero"`

	app        *app
	flags      *testFlags
	seen       map[diag.Problem]bool // packs may share a dependency, and so its problems
	errors     int                   // in content
	unreadable bool
	covered    packtest.Covered // nil unless asked for
	folders    []string         // of every pack that was loaded
}

func (a *app) newTester(f *testFlags) *tester {
	t := &tester{app: a, flags: f, seen: map[diag.Problem]bool{}}
	if f.cover || f.lcov != "" {
		t.covered = packtest.Covered{}
	}
	return t
}

// forTesting returns what to open for each pack that is to be tested.
func (a *app) forTesting(f *worldFlags, packs []string) ([]launch.Options, error) {
	options, err := a.forReading(f, nil)
	options.Log = a.logPrint
	options.PackWorld = packtest.WorldFile
	options.PackHere = true
	return eachPack(options, packs), err
}

func (t *tester) run(packs []string) error {
	each, err := t.app.forTesting(&t.flags.worldFlags, packs)
	if err != nil {
		return err
	}
	for _, options := range each {
		if err := t.testPack(options); err != nil {
			return err
		}
	}
	t.OK = t.Failed+len(t.NotRun) == 0
	t.Coverage = t.covered.Files()
	t.conclude()
	if t.flags.lcov != "" {
		err = atomicfile.Write(t.flags.lcov, t.covered.WriteLCOV)
	}
	switch {
	case err != nil:
		return err
	case t.unreadable:
		return errors.New("not every test could be read")
	case !t.OK:
		return errFound
	}
	return nil
}

// eachPack returns what to open for each pack under test, which comes first among the packs.
// The others named are not loaded with it, but it may find a dependency among them.
func eachPack(shared launch.Options, packs []string) (each []launch.Options) {
	if len(packs) == 0 {
		packs = shared.Packs
	}
	if len(packs) == 0 {
		return []launch.Options{shared}
	}
	for _, dir := range packs {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			shared.PackPaths = slices.Concat(shared.PackPaths, []string{dir, filepath.Join(dir, "..")})
		}
	}
	for i, name := range packs {
		if !slices.Contains(packs[:i], name) {
			options := shared
			options.Packs = slices.Concat([]string{name}, shared.Packs)
			each = append(each, options)
		}
	}
	return each
}

func (t *tester) testPack(options launch.Options) error {
	if t.covered != nil {
		options.Coverage = &scripting.Coverage{}
	}
	s, problems, err := launch.Open(options)
	if err != nil {
		return err
	}
	if len(s.Named) == 0 {
		return fmt.Errorf("%s: a save holds no tests; name the pack to test", options.World)
	}
	for _, loaded := range s.Packs.Sources {
		t.folders = append(t.folders, loaded.Dir)
	}
	source := s.Named[0]
	files, found := packtest.Find(source)
	t.unreadable = t.unreadable || found.HasErrors()
	problems = append(problems, found...)
	t.report(problems)
	switch {
	case problems.HasErrors(), len(files) == 0 && len(found) > 0:
		t.noteNotRun(source)
		return nil
	case len(files) == 0:
		t.noteNoTests(source)
	}
	suite := packtest.Suite{Packs: s.Packs, Source: source, World: s.World}
	for _, file := range files {
		t.add(suite.Run(file))
	}
	if t.covered != nil {
		t.covered.Add(options.Coverage, s.Packs, source)
	}
	for _, member := range eachMember(options, source) {
		if err := t.testPack(member); err != nil {
			return err
		}
	}
	return nil
}

// eachMember returns what to open for each pack of a modpack by itself, with any that --pack adds.
func eachMember(options launch.Options, modpack *loader.Source) (each []launch.Options) {
	beside := packsBeside(options)
	options.Game = ""
	for _, member := range modpack.Members() {
		options.Packs = slices.Concat([]string{member}, beside)
		each = append(each, options)
	}
	return each
}

// packsBeside returns those that are loaded with the pack under test, which is the game if there is one.
func packsBeside(options launch.Options) []string {
	if options.Game == "" && len(options.Packs) > 0 {
		return options.Packs[1:]
	}
	return options.Packs
}
