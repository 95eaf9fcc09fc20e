package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Options say how to open a store.
type Options struct {
	// Exclusive keeps other processes that ask for the same off an SQLite store. A server needs it.
	Exclusive bool
	// Create makes an SQLite store's folder and file, unless the folder has had one before.
	Create bool
}

func (o Options) writes() bool { return o.Exclusive || o.Create }

// Open opens a "postgres://" URL, or else the SQLite store in a folder, and brings its schema up to date.
func Open(ctx context.Context, location string, options Options) (*DB, error) {
	db, err := connect(ctx, location, options)
	if err != nil {
		return nil, err
	}
	err = db.upgrade(ctx)
	if err == nil && !db.shared && options.writes() {
		err = markUsed(location)
	}
	if err != nil {
		return nil, errors.Join(db.describe(err), db.Close())
	}
	return db, nil
}

func connect(ctx context.Context, location string, options Options) (*DB, error) {
	switch {
	case IsPostgres(location):
		return openPostgres(location)
	case meantForPostgres.MatchString(location):
		return nil, errors.New("a PostgreSQL store is a URL such as postgres://user@host/database")
	}
	return openSQLite(ctx, location, options)
}

// describe explains why the first use of a database has failed.
func (db *DB) describe(err error) error {
	if db.shared {
		return describeOpenError(db.location, err)
	}
	if errors.Is(err, errNoSchema) {
		err = lostDatabase(db.location, "holds no server's data")
	} else if denial := checkAccess(db.location); denial != nil {
		err = denial
	}
	return describeOpenError(db.location, err)
}

func describeOpenError(location string, err error) error {
	// The PostgreSQL driver gives a line to each attempt, with TLS and without. The last is the cause.
	if lines := strings.Split(err.Error(), "\n\t"); len(lines) > 1 {
		err = errors.New(lines[len(lines)-1])
	}
	return fmt.Errorf("%s: cannot open the store: %w", Redacted(location), err)
}
