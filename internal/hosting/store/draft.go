package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
)

// DraftPrefix starts the name of a database that is still being made, or whose maker was killed.
const DraftPrefix = "unfinished-"

// A draft is a new SQLite database for its owner's eyes alone. It gets its name only once it is whole.
type draft struct {
	db   *DB
	file string
}

func newDraft(ctx context.Context, folder string, version int) (*draft, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	made, err := os.CreateTemp(folder, DraftPrefix+"*.tmp")
	if errors.Is(err, os.ErrPermission) {
		return nil, denied(folder, folder)
	} else if err != nil {
		return nil, err
	}
	d := &draft{file: made.Name()}
	// Each commit is synced, so that no one large sync holds up a server on the same disk.
	d.db, err = sqliteDB(d.file, "journal_mode(MEMORY)")
	if err := errors.Join(err, made.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(d.file))
	}
	if err := d.db.migrate(ctx, version); err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

// publish closes the draft and makes it its folder's database. If there is one, the error is os.ErrExist.
func (d *draft) publish() error {
	if err := d.db.Close(); err != nil {
		return err
	}
	folder := filepath.Dir(d.file)
	final := filepath.Join(folder, SQLiteFile)
	err := os.Link(d.file, final)     // unlike a rename, it replaces nothing
	if err != nil && !exists(final) { // a file system with no links
		err = os.Rename(d.file, final)
	} else if err != nil {
		err = &os.PathError{Op: "create", Path: final, Err: os.ErrExist}
	}
	if err != nil {
		return err
	}
	d.discard()
	return errors.Join(atomicfile.SyncFolder(folder), atomicfile.SyncFolder(filepath.Dir(folder)))
}

// discard may follow publish.
func (d *draft) discard() {
	_ = d.db.Close()      // nothing in it is wanted
	_ = os.Remove(d.file) // its name says what it is
}
