package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/share"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// sharingCommands are those that fetch packs and hand them on.
func (a *app) sharingCommands() []*cobra.Command {
	return []*cobra.Command{a.addCommand(), a.updateCommand(), a.removeCommand(), a.fetchCommand(), a.bundleCommand()}
}

func (a *app) addCommand() *cobra.Command {
	return a.changingDependencies(&cobra.Command{
		Use:   "add SOURCE",
		Short: "Make a pack from git, a zip or a folder a dependency",
		Long: `Fetch the pack at SOURCE, and what it depends on, into the deps/ folder of your pack. List it in
pack.toml, and pin all that was fetched in pack.lock. If your pack would not load with it,
nothing is changed.

SOURCE is a git URL, the path of a bare repository, a zip or a folder. A repository may be
followed by @REF or #REF, where REF is a tag, a branch or a commit.`,
		Example: `  sandboxctl add https://example.com/ores.git@v1.2
  sandboxctl add git@example.com:mods/ores.git --to mypack
  sandboxctl add ores.zip`,
		Args: oneArgument("name one source: a git URL, a zip or a folder"),
	}, func(ctx context.Context, dir string, args []string) (share.Report, error) {
		return share.Add(ctx, dir, args[0])
	})
}

func (a *app) updateCommand() *cobra.Command {
	return a.changingDependencies(&cobra.Command{
		Use:   "update [NAME...]",
		Short: "Pin dependencies to what their sources hold now",
		Long: `Fetch the packs named, or else all, from their sources again, and pin what those hold now.
A source with a ref keeps to that ref; to take another, add it again with that one. If your
pack would not load afterwards, nothing is changed.`,
		Example:           "  sandboxctl update\n  sandboxctl update ores --to mypack",
		ValidArgsFunction: cobra.NoFileCompletions,
	}, share.Update)
}

func (a *app) removeCommand() *cobra.Command {
	return a.changingDependencies(&cobra.Command{
		Use:               "remove NAME",
		Short:             "Drop a dependency, and what only it needed",
		Long:              `Take a dependency out of pack.toml, and drop from pack.lock and deps/ all that is no longer needed.`,
		Example:           "  sandboxctl remove ores --to mypack",
		Args:              oneArgument("name one dependency"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, dir string, args []string) (share.Report, error) {
		return share.Remove(ctx, dir, args[0])
	})
}

func (a *app) fetchCommand() *cobra.Command {
	return a.changingDependencies(&cobra.Command{
		Use:   "fetch",
		Short: "Get exactly the dependencies that pack.lock pins",
		Long: `Make deps/ hold exactly the packs that pack.lock pins, as after a fresh checkout. A pack whose
files were changed is put back. Any source that you have written into pack.toml is pinned.`,
		Example: "  sandboxctl fetch --to mypack",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("fetch takes no argument; name the pack with --to %s", shellPath(args[0]))
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, dir string, _ []string) (share.Report, error) {
		return share.Fetch(ctx, dir)
	})
}

func oneArgument(complaint string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New(complaint)
		}
		return nil
	}
}

// changingDependencies completes a command with what all four have in common.
func (a *app) changingDependencies(command *cobra.Command, change func(ctx context.Context, dir string, args []string) (share.Report, error)) *cobra.Command {
	var dir string
	command.Flags().StringVar(&dir, "to", "", "change the pack in the folder `PACK` (default: the pack that you are in, else ./content)")
	completeFlag(command, "to", completeFolders)
	command.RunE = func(command *cobra.Command, args []string) error {
		if dir == "" {
			atHand, found := launch.PackAtHand()
			if !found {
				return errors.New(`this folder is not a pack, and has no ./content; name a pack with --to, or start one with "sandboxctl new"`)
			}
			dir = atHand
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		report, err := change(ctx, dir, args)
		if err != nil {
			return a.explainNoChange(err)
		}
		a.printChanges(report, command.Name() == "remove")
		return nil
	}
	return command
}

func (a *app) explainNoChange(err error) error {
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		a.noteProblems(problems)
	} else {
		a.notef("%v", err)
	}
	return errors.New("nothing was changed")
}

func (a *app) printChanges(r share.Report, removing bool) {
	var lines []string
	for _, name := range r.After.Names() {
		now := r.After[name]
		switch was, wasPinned := r.Before[name]; {
		case removing && name == r.Named:
			lines = append(lines, fmt.Sprintf("kept %s %s, which another pack needs", name, now.Version))
		case !wasPinned || name == r.Named && was.Hash == now.Hash:
			lines = append(lines, fmt.Sprintf("added %s %s from %s", name, now.Version, share.Origin(now)))
		case was.Hash != now.Hash || was.Commit != now.Commit:
			lines = append(lines, fmt.Sprintf("updated %s %s to %s from %s", name, was.Version, now.Version, share.Origin(now)))
		case slices.Contains(r.Written, name):
			lines = append(lines, fmt.Sprintf("fetched %s %s from %s", name, now.Version, share.Origin(now)))
		}
	}
	for _, name := range r.Before.Names() {
		if _, stays := r.After[name]; !stays {
			lines = append(lines, fmt.Sprintf("removed %s %s", name, r.Before[name].Version))
		}
	}
	if _, wasPinned := r.Before[r.Named]; removing && !wasPinned {
		lines = append(lines, "removed "+r.Named)
	}
	if len(lines) == 0 {
		lines = []string{"nothing to change"}
	}
	for _, line := range lines {
		fmt.Fprintln(a.out, a.style.Plain(line))
	}
	for _, folder := range r.Kept {
		a.notef("warning: a fetched pack had been edited; that copy is now %s", folder)
	}
	if len(r.Problems) > 0 {
		a.notef("warning: the pack does not load as it stands:")
		a.noteProblems(r.Problems)
	}
}
