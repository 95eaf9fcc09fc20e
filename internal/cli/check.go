package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

func (a *app) checkCommand() *cobra.Command {
	var f reportFlags
	var economy bool
	command := &cobra.Command{
		Use:   "check [PACK...]",
		Short: "Report every mistake in packs and their world",
		Long: `Load packs and the world that they would start in, read their tests without running them, and
report every problem in one go, as file:line: cause. The exit status is 1 if there are errors;
warnings alone leave it at 0.

The top level of each Lua file runs, and so do "create" hooks. Other hooks are read, not run. They get
warnings for undefined globals, unknown names on ctx, ui and sandbox, IDs that nothing defines, and
writes to state that is read-only after loading. A module in lib/ that nothing requires gets a
warning if it does not compile.

The comment "-- check: ignore" silences such a warning on its own line, or on the next if it stands
alone. For a warning of --economy in a TOML file, it is "# check: ignore".`,
		Example: `  sandboxctl check                  # ./content, else the pack that you are in, else base
  sandboxctl check mypack
  sandboxctl check --economy mypack
  sandboxctl check --json mypack --world arena.toml`,
		ValidArgsFunction: completeFolders,
		RunE:              func(_ *cobra.Command, args []string) error { return a.check(&f, args, economy) },
	}
	f.register(command, "check the save in `FILE`, under its own packs or those named")
	command.Flags().BoolVar(&economy, "economy", false, "also warn of unobtainable items, impossible recipes and loops that make something from nothing")
	return command
}

func (a *app) check(f *reportFlags, packs []string, economy bool) error {
	options, err := a.forReading(&f.worldFlags, nil)
	if err != nil {
		return err
	}
	options.Packs = slices.Concat(options.Packs, packs)
	options.PackHere = true
	options.Log = a.logPrint
	s, problems, err := launch.Open(options)
	if err != nil {
		return err
	}
	problems = append(problems, review(s, problems, economy)...)
	problems = append(problems, s.Packs.CheckModules(problems)...)
	known := map[diag.Problem]bool{}
	for _, problem := range problems {
		known[problem] = true
	}
	for _, source := range s.Named {
		for _, problem := range packtest.Check(s.Packs, source) {
			if !known[problem] { // a "create" hook fails alike in every world
				problems = append(problems, problem)
			}
		}
	}
	problems.Sort()
	report := newCheckReport(s.Packs, problems)
	if f.json {
		a.printJSON(report)
	} else {
		writeProblems(a.out, a.style, problems)
		fmt.Fprintln(a.out, report.verdict(a.style))
	}
	if !report.OK {
		return errFound
	}
	return nil
}

// review returns the warnings that come from reading the packs' Lua, and perhaps from their economy.
func review(game *launch.Game, known diag.Problems, economy bool) diag.Problems {
	if known.HasErrors() { // there is no world then
		return game.Packs.Review(engine.Table{}).Scripts(known)
	}
	r := game.Packs.Review(game.World.Settings())
	if economy {
		return slices.Concat(r.Scripts(known), r.Economy(game.World))
	}
	return r.Scripts(known)
}

// A checkReport is what check --json prints.
type checkReport struct {
	OK       bool             `json:"ok"`
	Errors   int              `json:"errors"`
	Warnings int              `json:"warnings"`
	Problems []checkedProblem `json:"problems"`
	Packs    []checkedPack    `json:"packs"` // in load order

	contents string
}

type checkedProblem struct {
	File     string `json:"file"`
	Line     int    `json:"line"` // 0 for the file as a whole
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

type checkedPack struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Path    string `json:"path"`
}

func checkedProblems(problems diag.Problems) (checked []checkedProblem) {
	for _, problem := range problems {
		severity := "error"
		if problem.Warning {
			severity = "warning"
		}
		checked = append(checked, checkedProblem{problem.Pos.File, problem.Pos.Line, severity, problem.Message})
	}
	return checked
}

func newCheckReport(set *loader.Set, problems diag.Problems) *checkReport {
	r := &checkReport{OK: !problems.HasErrors(), Problems: checkedProblems(problems)}
	for _, problem := range problems {
		if problem.Warning {
			r.Warnings++
		} else {
			r.Errors++
		}
	}
	for _, source := range set.Sources {
		r.Packs = append(r.Packs, checkedPack{source.Name, source.Version.String(), source.Dir})
	}
	if rules := set.Rules; rules != nil {
		r.contents = strings.Join([]string{
			render.Count(len(rules.Items(nil)), "item"), render.Count(len(rules.Recipes()), "recipe"),
			render.Count(len(rules.MobTemplates()), "mob"), render.Count(len(rules.Effects()), "effect"),
			render.Count(countPackRequests(rules), "request type"),
		}, ", ")
		if stats := len(rules.Stats()); stats > 0 {
			r.contents += ", " + render.Count(stats, "stat")
		}
	}
	return r
}

func countPackRequests(rules *engine.GameRules) (count int) {
	for _, name := range rules.RequestTypes() {
		if _, ok := rules.Request(name); ok {
			count++
		}
	}
	return count
}

func (r *checkReport) verdict(style render.Style) string {
	var names []string
	for _, p := range r.Packs {
		names = append(names, p.Name)
	}
	warnings := ""
	if r.Warnings > 0 {
		warnings = ", " + render.Count(r.Warnings, "warning")
	}
	if !r.OK {
		return style.Bad(fmt.Sprintf("%s%s in %s", render.Count(r.Errors, "error"), warnings, strings.Join(names, ", ")))
	}
	return style.Good("ok"+warnings) + style.Plain(fmt.Sprintf(": %s in %s", r.contents, strings.Join(names, ", ")))
}
