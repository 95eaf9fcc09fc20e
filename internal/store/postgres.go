package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// Each server has two pools of this size, so that reading history never keeps a commit waiting.
const postgresConnections = 8

var postgresDialect = strings.NewReplacer(
	"{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
	"{blob}", "BYTEA",
	"{now}", "(EXTRACT(EPOCH FROM now()) * 1000)::BIGINT",
	"{lock schema}", "SELECT pg_advisory_xact_lock(hashtext('sandboxctl_schema'))",
	"{long transaction}", "SET LOCAL idle_in_transaction_session_timeout = 0",
)

// IsPostgres reports whether a store's location is a PostgreSQL URL.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Redacted returns a store's location without any password.
func Redacted(location string) string {
	if !IsPostgres(location) {
		return location
	}
	parsed, err := url.Parse(location)
	if err != nil {
		return "postgres://..."
	}
	parsed.RawQuery = ""
	return parsed.Redacted()
}

func openPostgres(location string) (*DB, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return nil, describeOpenError(location, errors.New("the URL is malformed")) // the parser's words may hold the password
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 3*time.Second)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "sandboxctl")
	// A server that freezes inside a transaction must not keep its successor waiting for a lock.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "2000"
	newPool := func() *pool {
		db := stdlib.OpenDB(*config)
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
		db.SetConnMaxIdleTime(time.Minute)
		return &pool{DB: db}
	}
	return &DB{writer: newPool(), reader: newPool(), dialect: postgresDialect, shared: true, release: func() {}}, nil
}

// appendAtOnce is Append as one statement: one round trip, and no lock held between two.
func (db *DB) appendAtOnce(ctx context.Context, lease Lease, after uint64, batches []Batch, receipts []Receipt) error {
	return orFenced(db.exec(ctx, `
		WITH fenced AS (`+advanceHead+` RETURNING id),
		noted AS (
			INSERT INTO receipts (world, request, seq, made, results)
			SELECT id, request, seq, {now}, results FROM fenced, unnest($11::BYTEA[], $12::BIGINT[], $13::BYTEA[]) AS r (request, seq, results)
			ON CONFLICT DO NOTHING)
		INSERT INTO log (world, first_seq, last_seq, revision, hash, data)
		SELECT id, b.* FROM fenced, unnest($6::BIGINT[], $7::BIGINT[], $8::INTEGER[], $9::TEXT[], $10::BYTEA[]) AS b `+orReplaceBatch,
		lease.World, lease.Server, lease.Epoch, after, batches[len(batches)-1].Last,
		column(batches, func(b Batch) uint64 { return b.First }),
		column(batches, func(b Batch) uint64 { return b.Last }),
		column(batches, func(b Batch) int { return b.Revision }),
		column(batches, func(b Batch) string { return b.Hash }),
		column(batches, func(b Batch) []byte { return b.Data }),
		column(receipts, func(r Receipt) []byte { return r.Key }),
		column(receipts, func(r Receipt) uint64 { return r.Seq }),
		column(receipts, func(r Receipt) []byte { return r.Results }),
	))
}

func column[R, C any](rows []R, of func(R) C) []C {
	values := make([]C, len(rows))
	for i, row := range rows {
		values[i] = of(row)
	}
	return values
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
