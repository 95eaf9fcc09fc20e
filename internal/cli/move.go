package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

type moveFlags struct {
	from, to, as string
	keepSource   bool
}

func (a *app) moveCommand() *cobra.Command {
	var f moveFlags
	command := &cobra.Command{
		Use:   "move NAME --to STORE",
		Short: "Move a served world to another store, with its history and tokens",
		Long: `Move a world between stores. A store is a data folder or a postgres:// URL.

The world stops taking requests, is copied whole or not at all, is checked, and only then is removed from
where it was. Servers on PostgreSQL may keep running; one on the folder that it leaves must be stopped.`,
		Example: `  sandboxctl move main --to postgres://db/sandbox
  sandboxctl move main --from postgres://db/sandbox --to ./sandbox-data`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, args []string) error { return a.move(command.Context(), &f, args[0]) },
	}
	flags := command.Flags()
	flags.StringVar(&f.from, "from", settings.DataFolder, "the `STORE` that has the world")
	flags.StringVar(&f.to, "to", "", "the `STORE` to move it to")
	flags.StringVar(&f.as, "as", "", "give it this `NAME` there")
	flags.BoolVar(&f.keepSource, "copy", false, "leave it where it was, too")
	cobra.CheckErr(command.MarkFlagRequired("to"))
	return command
}

func (a *app) move(ctx context.Context, f *moveFlags, name string) error {
	newName := cmp.Or(f.as, name)
	if err := host.CheckName(newName); err != nil {
		return err
	}
	if f.from == f.to || isAmong(f.from, f.to) {
		return errors.New("--from and --to are the same store")
	}
	source, _, err := openStored(ctx, f.from, name, store.Options{Exclusive: true})
	if errors.Is(err, store.ErrInUse) {
		return fmt.Errorf("%s: a server is using this data folder; stop it first", f.from)
	} else if err != nil {
		return err
	}
	defer source.Close()
	target, err := store.Open(ctx, f.to, store.Options{Create: true})
	if err != nil {
		return err
	}
	defer target.Close()
	if _, err := target.World(ctx, newName); err == nil {
		return fmt.Errorf("%s: has a world %q already; give this one another name with --as", store.Redacted(f.to), newName)
	}
	ctx, lease, release, err := source.Hold(ctx, name)
	if err != nil {
		return err
	}
	defer release()
	if err := source.CopyTo(ctx, lease, target, newName); err != nil {
		return fmt.Errorf("cannot copy the world, so it stays where it was: %w", err)
	}
	if err := checkCopy(ctx, source, lease, target, newName); err != nil {
		return fmt.Errorf("the world was copied, but the copy failed its check, so it also stays where it was: %w", err)
	}
	verb := "copied"
	if !f.keepSource {
		verb = "moved"
		err = source.Delete(ctx, lease)
		if err != nil {
			return fmt.Errorf("the world was copied, but could not be removed from where it was: %w", err)
		}
	}
	a.printf("%s %s to %s as %s, at seq %d", verb, name, store.Redacted(f.to), newName, lease.Head)
	_ = errors.Join(source.Sweep(ctx), target.Sweep(ctx)) // or else the next server there does
	return nil
}

func checkCopy(ctx context.Context, source store.Store, lease store.Lease, target store.Store, name string) error {
	copied, err := target.World(ctx, name)
	if err != nil {
		return err
	}
	want, err := replayedHash(ctx, source, lease.World, lease.Head)
	if err != nil {
		return err
	}
	got, err := replayedHash(ctx, target, copied.ID, lease.Head)
	if err == nil && got != want {
		err = errors.New("its hash differs")
	}
	return err
}

// replayedHash reads everything from the one store. A log from an older engine may replay to another hash than it records, and still moves.
func replayedHash(ctx context.Context, from store.Store, world int64, seq uint64) (string, error) {
	state, err := history.Archive{Store: from, World: world, Library: &history.Library{}}.At(ctx, seq)
	if _, diverged := errors.AsType[*history.Divergence](err); err != nil && !diverged {
		return "", err
	}
	return state.World.Hash(), nil
}
