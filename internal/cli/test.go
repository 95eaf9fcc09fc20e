package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

func (a *app) testCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use:   "test [PACK...]",
		Short: "Run the packs' tests and check what they expect",
		Long: `Run each tests/*.jsonl of the packs named on a fresh world: --world, else the pack's
tests/world.toml, else the one that run would choose. Each pack is tested by itself, with
what it depends on and any given with --pack.

A request must succeed, unless its "expect" says "ok": false. "expect" is matched against the
result that run --json prints: objects on the keys given, lists item by item. Its key
"follow_ups" lists the results of the requests that this one caused. A script that fails in a
follow-up, or on tick or die, fails the test unless "expect" has "events" or "follow_ups".

  {"type": "join", "actor": "ada"}
  {"type": "move", "actor": "bob", "at": [1, 1], "expect": {"ok": false}}

The exit status is 1 if a test fails or a pack has errors, and 2 if a test cannot be read.`,
		Example: `  sandboxctl test                            # ./content, else the pack that you are in
  sandboxctl test mypack
  sandboxctl test mods/*
  sandboxctl test mypack --pack otherpack    # do its tests still pass beside another?`,
		ValidArgsFunction: completeFolders,
		RunE:              func(_ *cobra.Command, args []string) error { return a.test(&f, args) },
	}
	f.register(command, "start each test from the save in `FILE`, which is not changed")
	return command
}

// A tester runs the tests of packs. Its exported fields are what test --json prints.
type tester struct {
	OK       bool               `json:"ok"`
	Passed   int                `json:"passed"` // files
	Failed   int                `json:"failed"`
	Tests    []packtest.Outcome `json:"tests"`
	Problems []checkedProblem   `json:"problems"`

	app        *app
	json       bool
	seen       map[diag.Problem]bool // packs may share a dependency, and so its problems
	errors     int                   // in content
	unreadable bool
}

func (a *app) test(f *reportFlags, packs []string) error {
	options, err := a.forReading(&f.worldFlags, nil)
	if err != nil {
		return err
	}
	options.Log = a.logPrint
	options.PackWorld = packtest.WorldFile
	options.PackHere = true
	t := &tester{app: a, json: f.json, seen: map[diag.Problem]bool{}}
	for _, options := range eachPack(options, packs) {
		if err := t.testPack(options); err != nil {
			return err
		}
	}
	t.OK = t.Failed+t.errors == 0
	t.conclude()
	switch {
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
	s, problems, err := launch.Open(options)
	if err != nil {
		return err
	}
	if len(s.Named) == 0 {
		return fmt.Errorf("%s: a save holds no tests; name the pack to test", options.World)
	}
	source := s.Named[0]
	files, found := packtest.Find(source)
	t.unreadable = t.unreadable || found.HasErrors()
	problems = append(problems, found...)
	t.report(problems)
	if problems.HasErrors() {
		return nil
	}
	if len(files) == 0 && !t.json {
		fmt.Fprintln(t.app.out, t.app.style.Plain(source.Name+" has no tests; they go in "+source.Path(packtest.Folder+"/*.jsonl")))
	}
	for _, file := range files {
		outcome, unreadable := packtest.Run(source, file, s.World)
		t.add(outcome)
		if len(unreadable) > 0 {
			t.unreadable = true
			t.Problems = append(t.Problems, checkedProblems(unreadable)...)
			t.app.noteProblems(unreadable)
		}
	}
	return t.testMembers(options, source)
}

// testMembers tests each pack of a modpack by itself, with any that --pack adds.
func (t *tester) testMembers(options launch.Options, modpack *loader.Source) error {
	beside := options.Packs
	if options.Game == "" && len(beside) > 0 {
		beside = beside[1:]
	}
	options.Game = ""
	for _, member := range modpack.Members() {
		options.Packs = slices.Concat([]string{member}, beside)
		err := t.testPack(options)
		if err != nil {
			return err
		}
	}
	return nil
}

// report prints errors as results, and warnings beside them.
func (t *tester) report(problems diag.Problems) {
	for _, problem := range problems {
		if t.seen[problem] {
			continue
		}
		one := diag.Problems{problem}
		t.seen[problem], t.Problems = true, append(t.Problems, checkedProblems(one)...)
		if problem.Warning {
			t.app.noteProblems(one)
			continue
		}
		t.errors++
		if !t.json {
			writeProblems(t.app.out, t.app.style, one)
		}
	}
}

func (t *tester) add(outcome packtest.Outcome) {
	out, style := t.app.out, t.app.style
	label := style.Good("ok  ")
	count := &t.Passed
	if !outcome.OK {
		label = style.Bad("FAIL")
		count = &t.Failed
	}
	*count++
	t.Tests = append(t.Tests, outcome)
	if t.json {
		return
	}
	fmt.Fprintf(out, "%s  %s %s\n", label, style.Plain(outcome.File), style.Dim("("+render.Count(outcome.Requests, "request")+")"))
	for i, failure := range outcome.Failures {
		if i == 1 {
			fmt.Fprintln(out, style.Dim("    later failures may follow from the first:"))
		}
		fmt.Fprintf(out, "%s %s\n", style.Bold(fmt.Sprintf("%s:%d:", outcome.File, failure.Line)), style.Plain(failure.Message))
		if failure.Code != "" {
			fmt.Fprintf(out, "    %s\n", style.Bad(fmt.Sprintf("%s: %s", failure.Code, failure.Error)))
		}
		for line := range strings.Lines(failure.Traceback) {
			fmt.Fprintf(out, "      %s\n", style.Dim(strings.TrimSpace(line)))
		}
	}
	_ = t.app.flush() // the writer remembers an error, and Run reports it
}

func (t *tester) conclude() {
	if t.json {
		t.app.printJSON(t)
		return
	}
	paint := t.app.style.Good
	if !t.OK {
		paint = t.app.style.Bad
	}
	if t.errors > 0 {
		fmt.Fprintln(t.app.out, paint(render.Count(t.errors, "error")+" kept tests from running"))
	}
	fmt.Fprintln(t.app.out, paint(fmt.Sprintf("%d passed, %d failed", t.Passed, t.Failed)))
}
