package store

import (
	"context"
	"errors"
	"math"
)

// PutSnapshot implements Store.
func (db *DB) PutSnapshot(ctx context.Context, lease Lease, snapshot Snapshot) error {
	return db.putSnapshot(ctx, db.fencedBy(lease), lease, snapshot)
}

func (db *DB) putSnapshot(ctx context.Context, write guard, lease Lease, s Snapshot) error {
	packs, err := db.upload(ctx, lease, s.Packs)
	defer db.forgetUpload(packs)
	if err != nil {
		return err
	}
	state, err := db.upload(ctx, lease, s.Data)
	defer db.forgetUpload(state)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return write(ctx, func(t *tx) {
		t.requirePieces(lease.World, packs)
		t.requirePieces(lease.World, state)
		if s.Packs != nil {
			t.exec(`INSERT INTO packs (world, digest, whole, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
				lease.World, s.PacksDigest, packs.whole, packs.inline)
		}
		t.exec(`INSERT INTO snapshots (world, seq, made, revision, hash, packs, bytes, whole, data) VALUES ($1, $2, {now}, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (world, seq) DO UPDATE SET revision = excluded.revision, hash = excluded.hash, packs = excluded.packs,
				bytes = excluded.bytes, whole = excluded.whole, data = excluded.data`,
			lease.World, s.Seq, s.Revision, s.Hash, s.PacksDigest, s.Bytes, state.whole, state.inline)
	})
}

// Snapshot implements Store.
func (db *DB) Snapshot(ctx context.Context, world int64, atOrBefore uint64) (s Snapshot, err error) {
	data, err := db.readWhole(ctx, world, func() (blob, error) {
		return one(ctx, db, func(b *blob) []any {
			return []any{&s.Seq, &s.Revision, &s.Hash, &s.PacksDigest, &s.Bytes, &b.whole, &b.inline}
		},
			`SELECT seq, revision, hash, packs, bytes, whole, data FROM snapshots WHERE world = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1`,
			world, min(atOrBefore, math.MaxInt64))
	})
	s.Data = data
	return s, err
}

// Packs implements Store.
func (db *DB) Packs(ctx context.Context, world int64, digest string) ([]byte, error) {
	return db.readWhole(ctx, world, func() (blob, error) {
		return one(ctx, db, func(b *blob) []any { return []any{&b.whole, &b.inline} },
			`SELECT whole, data FROM packs WHERE world = $1 AND digest = $2`, world, digest)
	})
}

// Oldest implements Store.
func (db *DB) Oldest(ctx context.Context, world int64) (uint64, error) {
	return one(ctx, db, itself[uint64], `SELECT seq FROM snapshots WHERE world = $1 ORDER BY seq LIMIT 1`, world)
}

// Trim implements Store.
func (db *DB) Trim(ctx context.Context, lease Lease, keep Retention) error {
	write := db.fencedBy(lease)
	if err := db.trimHistory(ctx, write, lease.World, keep); err != nil {
		return err
	}
	if err := db.dropUnclaimed(ctx, write, lease.World); err != nil {
		return err
	}
	return db.deleteAll(ctx, write, receiptTable, `made < {now} - $2`, lease.World, keep.Receipts.Milliseconds())
}

// trimHistory drops snapshots before what they need, so that the history is whole wherever it is interrupted.
func (db *DB) trimHistory(ctx context.Context, write guard, world int64, keep Retention) error {
	if keep.Inputs == 0 && keep.Age == 0 {
		return nil
	}
	start, err := one(ctx, db, itself[uint64], `SELECT seq FROM snapshots
		WHERE world = $1 AND seq <= (SELECT head FROM worlds WHERE id = $1) - $2 AND made <= {now} - $3 ORDER BY seq DESC LIMIT 1`,
		world, min(keep.Inputs, math.MaxInt64), keep.Age.Milliseconds())
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if err := db.deleteAll(ctx, write, snapshotTable, `seq < $2 ORDER BY seq`, world, start); err != nil {
		return err
	}
	if err := db.deleteAll(ctx, write, logTable, `first_seq <= $2 AND last_seq <= $2 ORDER BY first_seq`, world, start); err != nil {
		return err
	}
	if err := db.deleteAll(ctx, write, trailTable, `last_seq <= $2 ORDER BY last_seq`, world, start); err != nil {
		return err
	}
	return db.deleteAll(ctx, write, packTable, `digest NOT IN (SELECT packs FROM snapshots WHERE world = $1)`, world)
}
