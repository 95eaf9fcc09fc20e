package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

func (a *app) backupCommand() *cobra.Command {
	var from storeFlags
	var to string
	command := &cobra.Command{
		Use:   "backup DIR",
		Short: "Copy all of a server's worlds into a new data folder, and check the copy",
		Long: `Copy a server's store as of one moment, with every world's history and tokens. The server may be running.

DIR is a new or empty folder. It becomes a data folder, which "serve --data" and "replay --data" open.
Each world of the copy is checked. If one is damaged, the copy is kept and the status is 1.`,
		Example: `  sandboxctl backup backups/monday
  sandboxctl backup --store postgres://db/sandbox backups/monday`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(command *cobra.Command, args []string) error {
			if to != "" {
				args = append(args, to)
			}
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one new folder for the copy, as in: sandboxctl backup backups/monday")
			}
			return a.backup(command.Context(), from.location(), args[0])
		},
	}
	from.register(command)
	command.Flags().StringVar(&to, "to", "", "the `DIR` for the copy, in place of the argument")
	completeFlag(command, "to", completeFolders)
	return command
}

func (a *app) backup(ctx context.Context, location, folder string) error {
	if err := checkDestination(folder); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	var worlds, damaged int
	err := store.Backup(ctx, location, folder, func(copied *store.DB) (err error) {
		worlds, damaged, err = a.verifyAll(ctx, copied)
		return err
	})
	if err != nil {
		if ctx.Err() != nil {
			err = errors.New("interrupted")
		}
		return fmt.Errorf("no backup was made in %s: %w", folder, err)
	}
	if damaged > 0 {
		a.printf("The copy is kept in %s, but %d of its %s failed the check.", folder, damaged, render.Count(worlds, "world"))
		return errFound
	}
	a.printf("backed up %s from %s to %s", render.Count(worlds, "world"), store.Redacted(location), folder)
	return nil
}

// verifyAll prints a line for each world.
func (a *app) verifyAll(ctx context.Context, db *store.DB) (worlds, damaged int, err error) {
	list, err := db.List(ctx)
	if err != nil {
		return 0, 0, err
	}
	for _, world := range list {
		damage := history.Archive{Store: db, World: world.ID, Library: &history.Library{}}.Verify(ctx, world.Head)
		switch {
		case ctx.Err() != nil:
			return 0, 0, ctx.Err()
		case damage != nil:
			damaged++
			a.printf("%s: FAILED: %s", world.Name, damage)
		default:
			a.printf("%s: whole, up to seq %d", world.Name, world.Head)
		}
		_ = a.flush() // the backup goes on whether or not anybody reads this
	}
	return len(list), damaged, nil
}

// fileEndings show that somebody expects a backup to be one file.
var fileEndings = []string{".db", ".sqlite", ".sqlite3", ".sql", ".dump", ".json", ".gz", ".tgz", ".tar", ".zip"}

func checkDestination(folder string) error {
	if strings.Contains(folder, "://") || store.Redacted(folder) != folder {
		return fmt.Errorf("%s: a backup goes to a folder; name the store to copy with --store, or put a world into PostgreSQL with `sandboxctl move --copy`", store.Redacted(folder))
	}
	info, err := os.Stat(folder)
	ending := filepath.Ext(folder)
	switch {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s: is a file, and a backup overwrites nothing; name a new folder", folder)
	case err == nil:
		return checkEmpty(folder)
	case !errors.Is(err, os.ErrNotExist):
		return err
	case slices.Contains(fileEndings, strings.ToLower(ending)):
		instead := strings.TrimSuffix(strings.TrimSuffix(folder, ending), ".tar")
		if filepath.Base(folder) == store.SQLiteFile && filepath.Dir(folder) != "." {
			instead = filepath.Dir(folder)
		}
		return fmt.Errorf("%s: a backup is a data folder, not a file; name %s instead, and the database will be %s", folder, instead, filepath.Join(instead, store.SQLiteFile))
	}
	return nil
}

// checkEmpty passes over what a file system or a killed backup leaves in a folder.
func checkEmpty(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); name != "lost+found" && name != ".DS_Store" && !strings.HasPrefix(name, store.DraftPrefix) {
			return fmt.Errorf("%s: holds %s, and a backup overwrites nothing; name a new or empty folder, such as %s", folder, name, filepath.Join(folder, "NAME"))
		}
	}
	return err
}
