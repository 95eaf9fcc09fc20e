package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
)

// ErrInUse means that another process has the folder of an SQLite store to itself.
var ErrInUse = errors.New("another server is using this data folder")

var sqliteDialect = strings.NewReplacer(
	"{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT",
	"{blob}", "BLOB",
	"{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
	"{lock schema}", "SELECT 1", // a transaction that writes has the whole database
	"{long transaction}", "SELECT 1",
	"{count schema tables}", "SELECT COUNT(*) FROM sqlite_schema WHERE name = 'sandboxctl_schema'",
	"{keep row}", "",
	"{greatest}", "MAX",
)

func openSQLite(ctx context.Context, folder string, options Options) (*DB, error) {
	if scheme, _, isURL := strings.Cut(folder, "://"); isURL {
		return nil, fmt.Errorf("a store is a folder or a postgres:// URL, not %s://", scheme)
	}
	warnings, err := prepareFolder(ctx, folder, options)
	if err == nil && options.writes() {
		err = checkAccess(folder)
	}
	if err != nil {
		return nil, describeOpenError(folder, err)
	}
	file := filepath.Join(folder, SQLiteFile)
	db, err := sqliteDB(file, "journal_mode(WAL)", "journal_size_limit(16777216)")
	if err != nil {
		return nil, describeOpenError(folder, err)
	}
	db.location, db.warnings = folder, warnings
	if options.Exclusive {
		unlock, err := atomicfile.Lock(file)
		if errors.Is(err, atomicfile.ErrLocked) {
			err = fmt.Errorf("%s: %w; stop that one, or name another folder with --data", folder, ErrInUse)
		}
		if err != nil {
			return nil, errors.Join(err, db.Close())
		}
		db.release = unlock
	}
	return db, nil
}

func sqliteDB(file string, journal ...string) (*DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	// On macOS only fullfsync makes the drive write out its cache. Other systems pass over it.
	durable := []string{"synchronous(FULL)", "fullfsync(ON)", "foreign_keys(ON)"}
	// SQLite has one writer at a time. With one connection they queue here, and not in its retry loop.
	writer := sqlitePool(file, 1, append(durable, journal...)...)
	// The last connection to close moves the write-ahead log into the database, so readers sync too.
	reader := sqlitePool(file, 4, append(durable, "query_only(ON)")...)
	return &DB{writer: writer, reader: reader, keeper: writer, dialect: sqliteDialect, release: func() {}}, nil
}

func sqlitePool(file string, connections int, pragmas ...string) *pool {
	query := url.Values{"_pragma": append([]string{"busy_timeout(5000)"}, pragmas...), "_txlock": {"immediate"}}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), RawQuery: query.Encode()}
	db, _ := sql.Open("sqlite", name.String()) // it connects later, and the driver is registered
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &pool{DB: db}
}
