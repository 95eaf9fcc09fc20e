package store

import (
	"context"
	"math"
)

// PutTrails implements Store.
func (db *DB) PutTrails(ctx context.Context, lease Lease, trails []Trail) error {
	return db.fencedBy(lease)(ctx, func(t *tx) {
		for _, trail := range trails {
			t.exec(`INSERT INTO trails (world, last_seq, first_seq, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
				lease.World, trail.Last, trail.First, trail.Data)
		}
	})
}

// Trail implements Store.
func (db *DB) Trail(ctx context.Context, world int64, seq uint64) (Trail, error) {
	return one(ctx, db, func(t *Trail) []any { return []any{&t.First, &t.Last, &t.Data} },
		`SELECT first_seq, last_seq, data FROM trails WHERE world = $1 AND last_seq >= $2 ORDER BY last_seq LIMIT 1`, world, min(seq, math.MaxInt64))
}
