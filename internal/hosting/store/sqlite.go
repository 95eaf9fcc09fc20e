package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
)

// SQLiteFile is the database within a data folder.
const SQLiteFile = "worlds.db"

// ErrInUse means that another process has the folder of an SQLite store to itself.
var ErrInUse = errors.New("another server is using this data folder")

var sqliteDialect = strings.NewReplacer(
	"{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT",
	"{blob}", "BLOB",
	"{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
	"{lock schema}", "SELECT 1", // a transaction that writes has the whole database
	"{long transaction}", "SELECT 1",
	"{keep row}", "",
	"{greatest}", "MAX",
)

func openSQLite(folder string, options Options) (*DB, error) {
	if scheme, _, isURL := strings.Cut(folder, "://"); isURL {
		return nil, fmt.Errorf("a store is a folder or a postgres:// URL, not %s://", scheme)
	}
	file, err := filepath.Abs(filepath.Join(folder, SQLiteFile))
	if err == nil {
		err = ensureFile(file, options.Create)
	}
	if err != nil {
		return nil, describeOpenError(folder, err)
	}
	db := &DB{dialect: sqliteDialect, release: func() {}}
	if options.Exclusive {
		db.release, err = atomicfile.Lock(file)
		if errors.Is(err, atomicfile.ErrLocked) {
			return nil, fmt.Errorf("%s: %w; stop that one, or name another folder with --data", folder, ErrInUse)
		} else if err != nil {
			return nil, err
		}
	}
	// SQLite has one writer at a time. With one connection they queue here, and not in its retry loop.
	db.writer = sqlitePool(file, 1, "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)", "journal_size_limit(16777216)")
	db.reader = sqlitePool(file, 4, "query_only(ON)")
	db.keeper = db.writer
	return db, nil
}

// ensureFile makes the database, if it may, for its owner's eyes alone. SQLite gives its other files the same mode.
func ensureFile(file string, create bool) error {
	if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if !create {
		return errors.New("it holds no server's data")
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	made, err := os.OpenFile(file, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return made.Close()
}

func sqlitePool(file string, connections int, pragmas ...string) *pool {
	query := url.Values{"_pragma": append([]string{"busy_timeout(5000)"}, pragmas...), "_txlock": {"immediate"}}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), RawQuery: query.Encode()}
	db, _ := sql.Open("sqlite", name.String()) // it connects later, and the driver is registered
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &pool{DB: db}
}

func describeOpenError(location string, err error) error {
	// The PostgreSQL driver gives a line to each attempt, with TLS and without. The last is the cause.
	if lines := strings.Split(err.Error(), "\n\t"); len(lines) > 1 {
		err = errors.New(lines[len(lines)-1])
	}
	return fmt.Errorf("%s: cannot open the store: %w", Redacted(location), err)
}
