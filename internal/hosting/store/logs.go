package store

import (
	"context"
	"iter"
	"math"
)

const (
	advanceHead    = `UPDATE worlds SET head = $5 WHERE ` + leaseHolds + ` AND head = $4`
	orReplaceBatch = `ON CONFLICT (world, first_seq) DO UPDATE SET last_seq = excluded.last_seq, hash = excluded.hash, data = excluded.data`

	batchesPerRead = 128
)

// Append implements Store.
func (db *DB) Append(ctx context.Context, lease Lease, after uint64, batches []Batch, receipts []Receipt) error {
	a := &appending{lease: lease, after: after, batches: batches, receipts: receipts}
	if db.shared {
		return db.appendShared(ctx, a)
	}
	return db.appendInGroup(ctx, a)
}

// Read implements Store.
func (db *DB) Read(ctx context.Context, world int64, after, last uint64) iter.Seq2[Batch, error] {
	fields := func(b *Batch) []any { return []any{&b.First, &b.Last, &b.Revision, &b.Hash, &b.Data} }
	return func(yield func(Batch, error) bool) {
		for done, last := after, min(last, math.MaxInt64); done < last; {
			page, err := each(ctx, db, fields, `
				SELECT first_seq, last_seq, revision, hash, data FROM log
				WHERE world = $1 AND last_seq > $2 AND first_seq <= $3
					AND first_seq >= (SELECT COALESCE(MAX(first_seq), 0) FROM log WHERE world = $1 AND first_seq <= $2)
				ORDER BY first_seq LIMIT $4`, world, done, last, batchesPerRead)
			if err != nil {
				yield(Batch{}, err)
			}
			for _, batch := range page {
				done = batch.Last
				if !yield(batch, nil) {
					return
				}
			}
			if len(page) < batchesPerRead {
				return
			}
		}
	}
}

// Receipt implements Store.
func (db *DB) Receipt(ctx context.Context, world int64, key []byte) (Receipt, error) {
	return one(ctx, db, func(r *Receipt) []any { return []any{&r.Key, &r.Seq, &r.Results} },
		`SELECT request, seq, results FROM receipts WHERE world = $1 AND request = $2`, world, key)
}

// PutSnapshot implements Store.
func (db *DB) PutSnapshot(ctx context.Context, lease Lease, snapshot Snapshot) error {
	return db.writeFenced(ctx, lease, func(t *tx) { t.putSnapshot(lease.World, snapshot) })
}

func (t *tx) putSnapshot(world int64, s Snapshot) {
	if s.Packs != nil {
		t.exec(`INSERT INTO packs (world, digest, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, world, s.PacksDigest, s.Packs)
	}
	t.exec(`INSERT INTO snapshots (world, seq, made, revision, hash, packs, bytes, data) VALUES ($1, $2, {now}, $3, $4, $5, $6, $7)
		ON CONFLICT (world, seq) DO UPDATE SET revision = excluded.revision, hash = excluded.hash, packs = excluded.packs, bytes = excluded.bytes, data = excluded.data`,
		world, s.Seq, s.Revision, s.Hash, s.PacksDigest, s.Bytes, s.Data)
}

// Snapshot implements Store.
func (db *DB) Snapshot(ctx context.Context, world int64, atOrBefore uint64) (Snapshot, error) {
	return one(ctx, db, func(s *Snapshot) []any { return []any{&s.Seq, &s.Revision, &s.Hash, &s.PacksDigest, &s.Bytes, &s.Data} },
		`SELECT seq, revision, hash, packs, bytes, data FROM snapshots WHERE world = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1`,
		world, min(atOrBefore, math.MaxInt64))
}

// Packs implements Store.
func (db *DB) Packs(ctx context.Context, world int64, digest string) ([]byte, error) {
	return one(ctx, db, itself[[]byte], `SELECT data FROM packs WHERE world = $1 AND digest = $2`, world, digest)
}

// Oldest implements Store.
func (db *DB) Oldest(ctx context.Context, world int64) (uint64, error) {
	return one(ctx, db, itself[uint64], `SELECT seq FROM snapshots WHERE world = $1 ORDER BY seq LIMIT 1`, world)
}

// Trim implements Store.
func (db *DB) Trim(ctx context.Context, lease Lease, keep Retention) error {
	return db.writeFenced(ctx, lease, func(t *tx) {
		t.exec(`DELETE FROM receipts WHERE world = $1 AND made < {now} - $2`, lease.World, keep.Receipts.Milliseconds())
		if keep.Inputs == 0 && keep.Age == 0 {
			return
		}
		var start uint64
		t.scan(nil, []any{&start}, `SELECT seq FROM snapshots
			WHERE world = $1 AND seq <= (SELECT head FROM worlds WHERE id = $1) - $2 AND made <= {now} - $3 ORDER BY seq DESC LIMIT 1`,
			lease.World, min(keep.Inputs, math.MaxInt64), keep.Age.Milliseconds())
		t.exec(`DELETE FROM snapshots WHERE world = $1 AND seq < $2`, lease.World, start)
		t.exec(`DELETE FROM log WHERE world = $1 AND first_seq <= $2 AND last_seq <= $2`, lease.World, start)
		t.exec(`DELETE FROM packs WHERE world = $1 AND digest NOT IN (SELECT packs FROM snapshots WHERE world = $1)`, lease.World)
	})
}
