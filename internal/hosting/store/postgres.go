package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
)

// Each server has two pools of this size, so that reading history never keeps a commit waiting, and one connection for its lease.
const postgresConnections = 8

var postgresDialect = strings.NewReplacer(
	"{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
	"{blob}", "BYTEA",
	"{now}", "(EXTRACT(EPOCH FROM now()) * 1000)::BIGINT",
	"{lock schema}", "SELECT pg_advisory_xact_lock(hashtext('sandboxctl_schema'))",
	"{long transaction}", "SET LOCAL idle_in_transaction_session_timeout = 0",
	"{keep row}", "FOR KEY SHARE",
	"{greatest}", "GREATEST",
)

func openPostgres(location string) (*DB, error) {
	config, err := parsePostgres(location)
	if err != nil {
		return nil, describeOpenError(location, err)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 3*time.Second)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "sandboxctl")
	// A server that freezes inside a transaction must not keep its successor waiting for a lock.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "2000"
	// Nor must one that the network loses in the middle of a statement.
	for name, value := range map[string]string{"tcp_keepalives_idle": "3", "tcp_keepalives_interval": "1", "tcp_keepalives_count": "3"} {
		config.RuntimeParams[name] = cmp.Or(config.RuntimeParams[name], value)
	}
	// A statement that has waited for a row must check its condition again, and not fail.
	config.RuntimeParams["default_transaction_isolation"] = "read committed"
	newPool := func(connections int) *pool {
		db := stdlib.OpenDB(*config)
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
		db.SetConnMaxIdleTime(time.Minute)
		return &pool{DB: db}
	}
	return &DB{
		writer: newPool(postgresConnections), reader: newPool(postgresConnections), keeper: newPool(1),
		dialect: postgresDialect, shared: true, release: func() {},
	}, nil
}

// dropIdle closes the connections that are not in use. Those that the network has lost in silence would each cost a call its time.
func (db *DB) dropIdle() {
	for _, p := range []*pool{db.writer, db.reader} {
		p.SetMaxIdleConns(0)
		p.SetMaxIdleConns(postgresConnections)
	}
}

// Warnings returns the database's settings that could lose what it has acknowledged.
func (db *DB) Warnings(ctx context.Context) (warnings []string, err error) {
	if !db.shared {
		return nil, nil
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
