package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// migrations take the schema from each version to the next. One that has been released never changes.
var migrations = [][]string{{
	`CREATE TABLE servers (id TEXT PRIMARY KEY, url TEXT NOT NULL, operator TEXT NOT NULL, draining BOOLEAN NOT NULL, alive_until BIGINT NOT NULL)`,
	`CREATE TABLE worlds (id {serial}, name TEXT NOT NULL UNIQUE, head BIGINT NOT NULL, epoch BIGINT NOT NULL,
		owner TEXT REFERENCES servers (id) ON DELETE SET NULL)`,
	`CREATE TABLE log (` + ofWorld + `, first_seq BIGINT NOT NULL, last_seq BIGINT NOT NULL, revision INTEGER NOT NULL,
		hash TEXT NOT NULL, data {blob} NOT NULL, PRIMARY KEY (world, first_seq))`,
	`CREATE TABLE snapshots (` + ofWorld + `, seq BIGINT NOT NULL, made BIGINT NOT NULL, revision INTEGER NOT NULL,
		hash TEXT NOT NULL, packs TEXT NOT NULL, data {blob} NOT NULL, PRIMARY KEY (world, seq))`,
	`CREATE TABLE packs (` + ofWorld + `, digest TEXT NOT NULL, data {blob} NOT NULL, PRIMARY KEY (world, digest))`,
	`CREATE TABLE receipts (` + ofWorld + `, request {blob} NOT NULL, seq BIGINT NOT NULL, made BIGINT NOT NULL,
		results {blob} NOT NULL, PRIMARY KEY (world, request))`,
	`CREATE INDEX receipts_by_age ON receipts (world, made)`,
	`CREATE TABLE tokens (` + ofWorld + `, hash {blob} PRIMARY KEY, player TEXT NOT NULL)`,
	`CREATE INDEX tokens_by_player ON tokens (world, player)`,
}, {
	`ALTER TABLE servers ADD COLUMN wants TEXT NOT NULL DEFAULT ''`,
}, {
	`ALTER TABLE snapshots ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0`,
	`ALTER TABLE snapshots ADD COLUMN whole TEXT NOT NULL DEFAULT ''`,
	`ALTER TABLE packs ADD COLUMN whole TEXT NOT NULL DEFAULT ''`,
	`CREATE TABLE pieces (` + ofWorld + `, whole TEXT NOT NULL, n INTEGER NOT NULL, data {blob} NOT NULL, PRIMARY KEY (world, whole, n))`,
	`ALTER TABLE worlds ADD COLUMN hidden_until BIGINT`,
	`CREATE TABLE seats (` + ofWorld + `, player TEXT NOT NULL, operator INTEGER NOT NULL, PRIMARY KEY (world, player))`,
	`CREATE TABLE revocations (` + ofWorld + `, hash {blob} NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (world, hash))`,
	`CREATE INDEX revocations_by_hash ON revocations (hash)`,
	`CREATE TABLE trails (` + ofWorld + `, last_seq BIGINT NOT NULL, first_seq BIGINT NOT NULL, data {blob} NOT NULL, PRIMARY KEY (world, last_seq))`,
}}

const ofWorld = `world BIGINT NOT NULL REFERENCES worlds (id) ON DELETE CASCADE`

const currentVersion = `SELECT COALESCE(MAX(version), 0) FROM sandboxctl_schema`

// errNoSchema means that a database has none of the store's tables.
var errNoSchema = errors.New("it holds no server's data")

// version returns that of a schema which this program can read.
func (db *DB) version(ctx context.Context) (int, error) {
	tables, err := one(ctx, db, itself[int], `{count schema tables}`)
	if err != nil {
		return 0, err
	} else if tables == 0 {
		return 0, errNoSchema
	}
	version, err := one(ctx, db, itself[int], currentVersion)
	return version, cmp.Or(err, checkVersion(version))
}

func checkVersion(version int) error {
	if version > len(migrations) {
		return fmt.Errorf("its schema has version %d, and this sandboxctl reads up to %d; use a later version", version, len(migrations))
	}
	return nil
}

// upgrade makes the tables only in PostgreSQL. An SQLite store has had them since it got its name.
func (db *DB) upgrade(ctx context.Context) error {
	version, err := db.version(ctx)
	if (err == nil && version < len(migrations)) || (errors.Is(err, errNoSchema) && db.shared) {
		return db.migrate(ctx, len(migrations))
	}
	return err
}

// migrate is one transaction, under a lock, so that servers may start together.
func (db *DB) migrate(ctx context.Context, to int) error {
	var version int
	return db.write(ctx, func(t *tx) {
		t.exec(`{lock schema}`)
		t.exec(`CREATE TABLE IF NOT EXISTS sandboxctl_schema (version INTEGER NOT NULL)`)
		t.scan(nil, []any{&version}, currentVersion)
		t.err = cmp.Or(t.err, checkVersion(version))
		for ; t.err == nil && version < to; version++ {
			for _, statement := range migrations[version] {
				t.exec(statement)
			}
			t.exec(`INSERT INTO sandboxctl_schema (version) VALUES ($1)`, version+1)
		}
	})
}
