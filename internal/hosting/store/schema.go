package store

import (
	"context"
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
}}

const ofWorld = `world BIGINT NOT NULL REFERENCES worlds (id) ON DELETE CASCADE`

// worldTables are the tables that hold a world's rows, with their other columns.
var worldTables = map[string]string{
	"log":       "first_seq, last_seq, revision, hash, data",
	"snapshots": "seq, made, revision, hash, packs, bytes, data",
	"packs":     "digest, data",
	"receipts":  "request, seq, made, results",
	"tokens":    "hash, player",
}

// migrate is one transaction, under a lock, so that servers may start together.
func (db *DB) migrate(ctx context.Context) error {
	const current = `SELECT COALESCE(MAX(version), 0) FROM sandboxctl_schema`
	var version int
	if err := db.reader.QueryRowContext(ctx, current).Scan(&version); err == nil && version == len(migrations) {
		return nil
	}
	return db.write(ctx, func(t *tx) {
		t.exec(`{lock schema}`)
		t.exec(`CREATE TABLE IF NOT EXISTS sandboxctl_schema (version INTEGER NOT NULL)`)
		t.scan(nil, []any{&version}, current)
		if t.err == nil && version > len(migrations) {
			t.err = fmt.Errorf("its schema has version %d, and this sandboxctl reads up to %d; use a later version", version, len(migrations))
		}
		for ; t.err == nil && version < len(migrations); version++ {
			for _, statement := range migrations[version] {
				t.exec(statement)
			}
			t.exec(`INSERT INTO sandboxctl_schema (version) VALUES ($1)`, version+1)
		}
	})
}
