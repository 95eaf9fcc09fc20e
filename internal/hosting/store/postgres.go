package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

// Each server has two pools of this size, so that reading history never keeps a commit waiting, and one connection for its lease.
const postgresConnections = 8

var postgresDialect = strings.NewReplacer(
	"{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
	"{blob}", "BYTEA",
	"{now}", "(EXTRACT(EPOCH FROM now()) * 1000)::BIGINT",
	"{lock schema}", "SELECT pg_advisory_xact_lock(hashtext('sandboxctl_schema'))",
	"{long transaction}", "SET LOCAL idle_in_transaction_session_timeout = 0",
	"{count schema tables}", "SELECT COUNT(to_regclass('sandboxctl_schema'))",
	"{keep row}", "FOR KEY SHARE",
	"{greatest}", "GREATEST",
)

func openPostgres(location string) (*DB, error) {
	connector, err := newConnector(location)
	if err != nil {
		return nil, describeOpenError(location, err)
	}
	newPool := func(connections int) *pool {
		db := sql.OpenDB(connector)
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
		db.SetConnMaxIdleTime(time.Minute)
		return &pool{DB: db}
	}
	return &DB{
		writer: newPool(postgresConnections), reader: newPool(postgresConnections), keeper: newPool(1),
		dialect: postgresDialect, shared: true, location: location, release: func() {},
	}, nil
}

// A pgxStatement leaves preparing to pgx. One that database/sql has prepared is closed with a round trip, so
// closing a frozen connection would take seconds.
type pgxStatement struct {
	pool *sql.DB
	text string
}

func (s *pgxStatement) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	return s.pool.ExecContext(ctx, s.text, args...)
}

func (s *pgxStatement) QueryContext(ctx context.Context, args ...any) (*sql.Rows, error) {
	return s.pool.QueryContext(ctx, s.text, args...)
}

// dropIdle closes the connections that are not in use. Those that the network has lost in silence would each cost a call its time.
func (db *DB) dropIdle() {
	for _, p := range []*pool{db.writer, db.reader} {
		p.SetMaxIdleConns(0)
		p.SetMaxIdleConns(postgresConnections)
	}
}

// Warnings returns the database's settings that could lose what it has acknowledged, and signs that it has lost something.
func (db *DB) Warnings(ctx context.Context) (warnings []string, err error) {
	if !db.shared {
		return db.warnings, nil
	}
	setting := func(name string) (value string) {
		if err == nil {
			value, err = one(ctx, db, itself[string], `SELECT current_setting($1)`, name)
		}
		return value
	}
	for _, name := range []string{"fsync", "synchronous_commit", "full_page_writes"} {
		if setting(name) == "off" {
			warnings = append(warnings, fmt.Sprintf("%s is off, so a crash of the database can lose acknowledged requests", name))
		}
	}
	if setting("synchronous_standby_names") == "" || setting("synchronous_commit") == "local" {
		warnings = append(warnings, "commits wait for no standby (synchronous_standby_names, synchronous_commit), so failing over to one can lose acknowledged requests")
	}
	return warnings, err
}
