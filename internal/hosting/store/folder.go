package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// The files of a data folder.
const (
	// SQLiteFile is the database.
	SQLiteFile = "worlds.db"
	// TokenFile holds the operator's token, unless that is given in another way.
	TokenFile = "operator.token"
	// usedFile tells a folder that has lost its database from a new one.
	usedFile = "worlds.used"
)

// prepareFolder checks a folder's database, or makes it if it may. It runs before SQLite does, which would take
// an empty file for a new database and delete the write-ahead log beside it.
func prepareFolder(ctx context.Context, folder string, options Options) (warnings []string, err error) {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("it is a file, and a store is the folder that holds %s", SQLiteFile)
	}
	file, marker := filepath.Join(folder, SQLiteFile), filepath.Join(folder, usedFile)
	used := exists(marker) || exists(file+"-wal") // looked for first, since another process may be making them all
	info, err := os.Stat(file)
	switch {
	case err == nil && info.Size() == 0:
		return nil, lostDatabase(folder, "is empty")
	case errors.Is(err, os.ErrPermission):
		return nil, denied(folder, folder)
	case !errors.Is(err, os.ErrNotExist):
		return nil, err
	case used:
		return nil, lostDatabase(folder, "is missing, though a server has used this folder")
	case !options.Create:
		return nil, errNoSchema
	}
	if exists(filepath.Join(folder, TokenFile)) {
		warnings = []string{fmt.Sprintf("%s was missing beside %s, so the store starts with no worlds; if it had any, stop and restore a backup", file, TokenFile)}
	}
	return warnings, createDatabase(ctx, folder)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func lostDatabase(folder, how string) error {
	return fmt.Errorf("%s %s; restore a backup, or start afresh by removing %s", filepath.Join(folder, SQLiteFile), how, filepath.Join(folder, "worlds.*"))
}

func createDatabase(ctx context.Context, folder string) error {
	d, err := newDraft(ctx, folder, len(migrations))
	if err != nil {
		return err
	}
	defer d.discard()
	if _, err := d.db.writer.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil { // processes that start together cannot all switch it
		return err
	}
	if err := d.publish(); !errors.Is(err, os.ErrExist) { // another process came first
		return err
	}
	return nil
}

func markUsed(folder string) error {
	marker := filepath.Join(folder, usedFile)
	if exists(marker) {
		return nil
	}
	return os.WriteFile(marker, []byte("A server has used this folder. It refuses to start here if "+SQLiteFile+" is missing.\n"), 0o600)
}

// checkAccess names the first path that this user cannot write. SQLite names none, and opens such a database to read only.
func checkAccess(folder string) error {
	file := filepath.Join(folder, SQLiteFile)
	for _, path := range []string{folder, file, file + "-wal", file + "-shm"} {
		if isDenied(path) {
			return denied(folder, path)
		}
	}
	return nil
}

func denied(folder, path string) error {
	return fmt.Errorf("%s: %w for user %d; run as the folder's owner, or give it to this user with: chown -R %[3]d %s", path, os.ErrPermission, os.Geteuid(), folder)
}
