package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
)

// A DB is a Store in an SQL database. Both kinds have one schema, and nearly all their statements in common.
type DB struct {
	writer, reader *pool
	keeper         *pool             // for renewals, which must not wait behind commits
	dialect        *strings.Replacer // fills in the {placeholders} of statements
	shared         bool
	location       string
	warnings       []string // from opening it
	release        func()
	uploads        sync.Map    // the names of the wholes whose pieces are being written
	appends        appendQueue // of SQLite
	groups         groupQueue  // of PostgreSQL
}

var _ Store = (*DB)(nil)

// A pool prepares each statement once.
type pool struct {
	*sql.DB
	prepared sync.Map // statements by text
}

type statement interface {
	ExecContext(ctx context.Context, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, args ...any) (*sql.Rows, error)
}

// Shared implements Store.
func (db *DB) Shared() bool { return db.shared }

// Close implements Store.
func (db *DB) Close() error {
	defer db.release()
	return errors.Join(db.reader.Close(), db.writer.Close(), db.keeper.Close())
}

func (db *DB) statement(ctx context.Context, p *pool, text string) (statement, error) {
	if known, ok := p.prepared.Load(text); ok {
		return known.(statement), nil
	}
	if db.shared {
		cached := &pgxStatement{p.DB, db.dialect.Replace(text)}
		p.prepared.Store(text, cached)
		return cached, nil
	}
	prepared, err := p.PrepareContext(ctx, db.dialect.Replace(text))
	if err != nil {
		return nil, err
	}
	known, raced := p.prepared.LoadOrStore(text, prepared)
	if raced {
		_ = prepared.Close() // it was never used
	}
	return known.(statement), nil
}

// exec runs one statement that writes, and returns the number of rows that it changed.
func (db *DB) exec(ctx context.Context, text string, args ...any) (int64, error) {
	return db.execIn(ctx, db.writer, text, args...)
}

func (db *DB) execIn(ctx context.Context, p *pool, text string, args ...any) (int64, error) {
	statement, err := db.statement(ctx, p, text)
	if err != nil {
		return 0, err
	}
	return affected(statement.ExecContext(ctx, args...))
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// orFenced takes a write that changed no row to have met a lost lease.
func orFenced(rows int64, err error) error {
	if err == nil && rows == 0 {
		return ErrFenced
	}
	return err
}

// each runs a query and returns all its rows, so that no connection waits for the caller.
func each[T any](ctx context.Context, db *DB, fields func(*T) []any, text string, args ...any) (all []T, err error) {
	statement, err := db.statement(ctx, db.reader, text)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return all, nil
}

// one is each for a single row. With none, the error is ErrNotFound.
func one[T any](ctx context.Context, db *DB, fields func(*T) []any, text string, args ...any) (row T, err error) {
	all, err := each(ctx, db, fields, text, args...)
	switch {
	case err != nil:
		return row, err
	case len(all) == 0:
		return row, ErrNotFound
	}
	return all[0], nil
}

// itself is the fields of a row with one column.
func itself[T any](value *T) []any { return []any{value} }

// A tx is a transaction that keeps its first error, and does nothing after it.
type tx struct {
	ctx context.Context
	db  *DB
	sql *sql.Tx
	err error
}

// write commits if body leaves no error in the transaction.
func (db *DB) write(ctx context.Context, body func(*tx)) error {
	begun, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	t := &tx{ctx: ctx, db: db, sql: begun}
	body(t)
	if t.err != nil {
		_ = begun.Rollback() // the first error says more
		return t.err
	}
	return begun.Commit()
}

// fencedBy is write for the holder of a lease, which nobody can take until the transaction ends.
func (db *DB) fencedBy(lease Lease) guard {
	return func(ctx context.Context, body func(*tx)) error {
		return db.write(ctx, func(t *tx) {
			t.fence(`UPDATE worlds SET epoch = epoch WHERE `+leaseHolds, lease.World, lease.Server, lease.Epoch)
			body(t)
		})
	}
}

// leaseHolds is the condition on worlds that every write of an owner has. Its arguments come first.
const leaseHolds = `id = $1 AND owner = $2 AND epoch = $3`

func (t *tx) exec(text string, args ...any) (rows int64) {
	if t.err == nil {
		rows, t.err = affected(t.sql.ExecContext(t.ctx, t.db.dialect.Replace(text), args...))
	}
	return rows
}

func (t *tx) fence(text string, args ...any) {
	rows := t.exec(text, args...)
	t.err = orFenced(rows, t.err)
}

// scan reads the one row of a query. With none, the transaction's error is missing.
func (t *tx) scan(missing error, fields []any, text string, args ...any) {
	if t.err == nil {
		t.err = t.sql.QueryRowContext(t.ctx, t.db.dialect.Replace(text), args...).Scan(fields...)
		if errors.Is(t.err, sql.ErrNoRows) {
			t.err = missing
		}
	}
}
