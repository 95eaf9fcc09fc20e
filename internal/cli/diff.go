package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

type diffFlags struct {
	servedFlags
	limit uint
	json  bool
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two saves, or two moments of a served world",
		Long: `Show what differs between two states. Each is a save, or a number: a seq of a served world.
The status is 0 if they are the same and 1 if not.`,
		Example: `  sandboxctl diff monday.json tuesday.json
  sandboxctl diff 120 480 --server http://127.0.0.1:7777`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeFiles("json"),
		RunE:              func(command *cobra.Command, args []string) error { return a.diff(command.Context(), &f, args) },
	}
	f.register(command)
	command.Flags().UintVar(&f.limit, "limit", 1000, "stop after `N` differences")
	command.Flags().BoolVar(&f.json, "json", false, "print one JSON object")
	return command
}

type diffReport struct {
	Same        bool              `json:"same"`
	Files       []string          `json:"files"` // of the packs, that differ
	Differences []view.Difference `json:"differences"`
	More        bool              `json:"more"`
}

func (a *app) diff(ctx context.Context, f *diffFlags, args []string) error {
	library := &history.Library{}
	before, err := a.readMoment(ctx, f, library, args[0])
	if err != nil {
		return err
	}
	after, err := a.readMoment(ctx, f, library, args[1])
	if err != nil {
		return err
	}
	var report diffReport
	was := filesOf(before.Packs)
	is := filesOf(after.Packs)
	for _, file := range keysOfEither(was, is) {
		if was[file] != is[file] {
			report.Files = append(report.Files, file)
		}
	}
	report.Differences, report.More = view.Differences(before.World, after.World, int(min(f.limit, 1<<30)))
	report.Same = len(report.Files) == 0 && before.World.Hash() == after.World.Hash()
	if f.json {
		a.printJSON(report)
	} else {
		a.printDiff(&report)
	}
	if !report.Same {
		return errFound
	}
	return nil
}

// readMoment takes a number for a seq. A save of such a name is ./12.
func (a *app) readMoment(ctx context.Context, f *diffFlags, library *history.Library, name string) (history.State, error) {
	seq, err := strconv.ParseUint(name, 10, 63)
	if err != nil {
		s, err := a.open(launch.Options{World: name})
		if err != nil {
			return history.State{}, err
		}
		return history.State{World: s.World, Packs: library.Adopt(s.Packs)}, nil
	}
	p, err := f.openPast(ctx, library)
	if err != nil {
		return history.State{}, err
	}
	defer p.close()
	return p.stateAt(ctx, seq)
}

func filesOf(packs *history.Packs) map[string]string {
	files := map[string]string{}
	for _, p := range packs.Saved {
		for name, text := range p.Files {
			files[p.Name+"/"+name] = text
		}
	}
	return files
}

func (a *app) printDiff(r *diffReport) {
	for _, file := range r.Files {
		a.printf("file %s differs", file)
	}
	for _, difference := range r.Differences {
		a.printf("%v", difference)
	}
	switch {
	case r.Same:
		a.printf("the states are the same")
	case r.More:
		a.printf("and more; raise --limit to see them")
	case len(r.Files)+len(r.Differences) == 0:
		a.printf("only what cannot be shown differs, such as the random generator or packs' timers")
	}
}

// printf prints one line of results, with any control characters escaped.
func (a *app) printf(format string, args ...any) {
	fmt.Fprintln(a.out, a.style.Plain(fmt.Sprintf(format, args...)))
}
