package store

import (
	"context"
	"iter"
	"math"
)

const (
	advanceHead    = `UPDATE worlds SET head = $5 WHERE ` + leaseHolds + ` AND head = $4`
	orReplaceBatch = `ON CONFLICT (world, first_seq) DO UPDATE SET last_seq = excluded.last_seq, hash = excluded.hash, data = excluded.data`
)

// Append implements Store.
func (db *DB) Append(ctx context.Context, lease Lease, after uint64, batches []Batch, receipts []Receipt) error {
	a := &appending{lease: lease, after: after, batches: batches, receipts: receipts}
	if db.shared {
		return db.appendShared(ctx, a)
	}
	return db.appendInGroup(ctx, a)
}

var readLog = `SELECT first_seq, last_seq, revision, hash, data FROM log WHERE ` + logTable.page(`last_seq > $2 AND first_seq <= $3
	AND first_seq >= (SELECT COALESCE(MAX(first_seq), 0) FROM log WHERE world = $1 AND first_seq <= $2) ORDER BY first_seq`) + ` ORDER BY first_seq`

// Read implements Store.
func (db *DB) Read(ctx context.Context, world int64, after, last uint64) iter.Seq2[Batch, error] {
	fields := func(b *Batch) []any { return []any{&b.First, &b.Last, &b.Revision, &b.Hash, &b.Data} }
	return func(yield func(Batch, error) bool) {
		for done, last := after, min(last, math.MaxInt64); done < last; {
			page, err := each(ctx, db, fields, readLog, world, done, last)
			if err != nil {
				yield(Batch{}, err)
				return
			}
			for _, batch := range page {
				done = batch.Last
				if !yield(batch, nil) {
					return
				}
			}
			if len(page) == 0 {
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
