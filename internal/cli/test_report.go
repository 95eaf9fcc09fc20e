package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// report prints errors as results, and warnings beside them.
func (t *tester) report(problems diag.Problems) {
	for _, problem := range problems {
		if t.seen[problem] {
			continue
		}
		one := diag.Problems{problem}
		t.seen[problem] = true
		t.Problems = append(t.Problems, checkedProblems(one)...)
		if problem.Warning {
			t.app.noteProblems(one)
			continue
		}
		t.errors++
		if !t.flags.json {
			writeProblems(t.app.out, t.app.style, one)
		}
	}
}

// println prints a line of the report as text.
func (t *tester) println(parts ...string) {
	if !t.flags.json {
		fmt.Fprintln(t.app.out, strings.Join(parts, " "))
	}
}

func (t *tester) noteNotRun(source *loader.Source) {
	t.NotRun = append(t.NotRun, source.Name)
	t.println(t.app.style.Bad("FAIL "), t.app.style.Plain(source.Dir), t.app.style.Dim("(its tests did not run)"))
}

func (t *tester) noteNoTests(source *loader.Source) {
	t.NoTests = append(t.NoTests, source.Name)
	t.println(t.app.style.Plain(source.Name + " has no tests; they go in " + source.Path(packtest.Folder+"/*.jsonl") + " or *.lua"))
}

func (t *tester) add(outcome packtest.Outcome, unreadable diag.Problems) {
	style := t.app.style
	label := style.Good("ok   ")
	count := &t.Passed
	if !outcome.OK {
		label = style.Bad("FAIL ")
		count = &t.Failed
	}
	*count++
	t.Tests = append(t.Tests, outcome)
	sent := render.Count(outcome.Requests, "request")
	if outcome.Refused > 0 {
		sent += "; " + render.Count(outcome.Refused, "line") + " refused"
	}
	t.println(label, style.Plain(outcome.File), style.Dim("("+sent+")"))
	for i, failure := range outcome.Failures {
		if failure.Case != "" {
			failure.Message = failure.Case + ": " + failure.Message
		} else if i == 1 && outcome.Failures[0].Case == "" {
			t.println(style.Dim("    later failures may follow from the first:"))
		}
		t.println(style.Bold(fmt.Sprintf("%s:%d:", outcome.File, failure.Line)), style.Plain(failure.Message))
		if failure.Code != "" && !t.flags.json {
			t.app.printCause(&engine.Rejection{Code: failure.Code, Message: failure.Error, Traceback: failure.Traceback})
		}
	}
	_ = t.app.flush() // the writer remembers an error, and Run reports it
	if len(unreadable) > 0 {
		t.unreadable = true
		t.Problems = append(t.Problems, checkedProblems(unreadable)...)
		t.app.noteProblems(unreadable)
	}
}

// printCause prints a rejection under the line that it explains.
func (a *app) printCause(cause *engine.Rejection) {
	fmt.Fprintf(a.out, "    %s\n", a.style.Bad(fmt.Sprintf("%s: %s", cause.Code, cause.Message)))
	for line := range strings.Lines(cause.Traceback) {
		fmt.Fprintf(a.out, "      %s\n", a.style.Dim(strings.TrimSpace(line)))
	}
}

func (t *tester) conclude() {
	if t.flags.json {
		t.app.printJSON(t)
		return
	}
	if t.covered != nil {
		t.printCoverage()
	}
	paint := t.app.style.Good
	switch {
	case !t.OK:
		paint = t.app.style.Bad
	case len(t.Tests) == 0:
		paint = t.app.style.Plain
	}
	if t.errors > 0 {
		t.println(paint(render.Count(t.errors, "error") + " kept tests from running"))
	}
	verdict := fmt.Sprintf("%d passed, %d failed", t.Passed, t.Failed)
	switch untested := len(slices.Concat(t.NotRun, t.NoTests)); {
	case len(t.Tests) == 0:
		verdict = "no tests ran"
	case untested > 0:
		verdict += ", " + render.Count(untested, "pack") + " not tested"
	}
	t.println(paint(verdict))
}

func (t *tester) printCoverage() {
	for _, file := range t.Coverage {
		t.app.printFileCover(file)
	}
	t.println("the tests ran " + linesReached(t.covered))
}

func (a *app) printFileCover(file packtest.FileCover) {
	missed := ""
	if len(file.Missed) > 0 {
		missed = a.style.Dim(" (not run: " + file.MissedRanges() + ")")
	}
	fmt.Fprintf(a.out, "%-5s %s%s\n", percentOf(file.Reached, file.Lines), a.style.Plain(file.File), missed)
}

func linesReached(covered packtest.Covered) string {
	reached, lines := covered.Total()
	return fmt.Sprintf("%d of %s of Lua (%s)", reached, render.Count(lines, "line"), percentOf(reached, lines))
}

// percentOf rounds down, so that only the whole is 100%.
func percentOf(part, whole int) string {
	if whole == 0 {
		return "100%"
	}
	return fmt.Sprintf("%d%%", 100*part/whole)
}
