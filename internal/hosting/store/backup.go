package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Backup copies the store at a location, as of one moment, into a new SQLite database in a folder. It writes nothing to
// the store and blocks no server. The copy keeps the schema's version, so that the release which wrote the store opens it.
//
// The copy gets its name only after it has passed SQLite's own checks, and inspect has returned nil for it.
func Backup(ctx context.Context, location, folder string, inspect func(copied *DB) error) error {
	source, err := connect(ctx, location, Options{})
	if err != nil {
		return err
	}
	defer source.Close()
	version, err := source.version(ctx)
	if err != nil {
		return source.describe(err)
	}
	copied, err := source.copyAll(ctx, folder, version)
	if err != nil {
		return err
	}
	defer copied.discard()
	if err := copied.db.checkIntegrity(ctx); err != nil {
		return err
	}
	readable := copied
	if version < len(migrations) {
		readable, err = copied.db.copyAll(ctx, folder, version)
		if err != nil {
			return err
		}
		defer readable.discard()
		if err := readable.db.migrate(ctx, len(migrations)); err != nil {
			return err
		}
	}
	if err := inspect(readable.db); err != nil {
		return err
	}
	return copied.publish()
}

func (db *DB) copyAll(ctx context.Context, folder string, version int) (*draft, error) {
	d, err := newDraft(ctx, folder, version)
	if err != nil {
		return nil, err
	}
	if err := db.copyTables(ctx, d.db, version); err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

// copyTables leaves the servers out, so no world of the copy has an owner.
func (db *DB) copyTables(ctx context.Context, target *DB, version int) error {
	tables, err := each(ctx, target, itself[string], `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT IN ('servers', 'sandboxctl_schema', 'sqlite_sequence') ORDER BY name <> 'worlds'`)
	if err != nil {
		return err
	}
	moment, err := db.reader.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = moment.Rollback() }() // it only reads
	t := &tx{ctx: ctx, db: db, sql: moment}
	t.exec(`{long transaction}`)
	t.scan(errors.New("the store's schema changed meanwhile; try again"), []any{new(int)},
		`SELECT MAX(version) FROM sandboxctl_schema HAVING MAX(version) = $1`, version)
	for _, table := range tables {
		if t.err == nil {
			t.err = eachPage(ctx, moment, table, func(p page) error { return target.insert(ctx, p.set("owner", nil)) }, `SELECT * FROM `+table)
		}
	}
	return t.err
}

func (db *DB) checkIntegrity(ctx context.Context) error {
	problems, err := each(ctx, db, itself[string], `PRAGMA integrity_check(3)`)
	if err == nil && !slices.Equal(problems, []string{"ok"}) {
		err = fmt.Errorf("the copy fails SQLite's integrity check: %s", strings.Join(problems, "; "))
	}
	return err
}
