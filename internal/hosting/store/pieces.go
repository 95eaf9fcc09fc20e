package store

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
)

// maxInline is the most that a snapshot, or its packs, keep in their own row, which is written inside a transaction.
const maxInline = 64 << 10

// A blob is how a row holds its bytes: itself, or as the name of a whole that is stored in pieces.
// Pieces are written first, each by itself, and count for nothing until a row names them.
type blob struct {
	inline []byte
	whole  string
	pieces int
}

// unclaimed is the condition for pieces that no row names.
const unclaimed = `whole NOT IN (SELECT whole FROM snapshots WHERE world = $1 UNION ALL SELECT whole FROM packs WHERE world = $1)`

// upload writes the pieces that data needs, if any. Trim spares them until forgetUpload is called.
func (db *DB) upload(ctx context.Context, lease Lease, data []byte) (blob, error) {
	if len(data) <= maxInline {
		return blob{inline: data}, nil
	}
	b := blob{inline: []byte{}, whole: rand.Text()}
	db.uploads.Store(b.whole, true)
	var pace pacer
	for piece := range slices.Chunk(data, pageBytes) {
		err := pace.step(ctx, db, func(ctx context.Context) error {
			return orFenced(db.exec(ctx, `INSERT INTO pieces (world, whole, n, data) SELECT id, $3, $4, $5 FROM worlds WHERE id = $1 AND epoch = $2`,
				lease.World, lease.Epoch, b.whole, b.pieces, piece))
		})
		if err != nil {
			return b, err
		}
		b.pieces++
	}
	return b, nil
}

func (db *DB) forgetUpload(b blob) { db.uploads.Delete(b.whole) }

// requirePieces is for a transaction that has locked its world. It may have arrived after its caller gave up, and after a Trim.
func (t *tx) requirePieces(world int64, b blob) {
	if b.whole != "" {
		t.scan(errors.New("pieces were dropped before their snapshot was stored"), []any{new(int)},
			`SELECT COUNT(*) FROM pieces WHERE world = $1 AND whole = $2 HAVING COUNT(*) = $3`, world, b.whole, b.pieces)
	}
}

// download returns as much as there is of a whole. Whoever knows what the bytes mean checks them.
func (db *DB) download(ctx context.Context, world int64, whole string) ([]byte, error) {
	size, err := one(ctx, db, itself[int], `SELECT COALESCE(SUM(length(data)), 0) FROM pieces WHERE world = $1 AND whole = $2`, world, whole)
	data := make([]byte, 0, size)
	for n := 0; err == nil && len(data) < size; n++ {
		var piece []byte
		piece, err = one(ctx, db, itself[[]byte], `SELECT data FROM pieces WHERE world = $1 AND whole = $2 AND n = $3`, world, whole, n)
		data = append(data, piece...)
	}
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return data, err
}

// readWhole returns the bytes of the row that find reads. It starts again if that was replaced or dropped meanwhile.
func (db *DB) readWhole(ctx context.Context, world int64, find func() (blob, error)) ([]byte, error) {
	for {
		b, err := find()
		if err != nil || b.whole == "" {
			return b.inline, err
		}
		data, err := db.download(ctx, world, b.whole)
		if err != nil {
			return nil, err
		}
		_, err = one(ctx, db, itself[int], `SELECT 1 FROM snapshots WHERE world = $1 AND whole = $2 UNION SELECT 1 FROM packs WHERE world = $1 AND whole = $2`, world, b.whole)
		if !errors.Is(err, ErrNotFound) {
			return data, err
		}
	}
}

// dropUnclaimed removes the pieces of what was dropped, replaced or never finished.
func (db *DB) dropUnclaimed(ctx context.Context, write guard, world int64) error {
	wholes, err := each(ctx, db, itself[string], `SELECT DISTINCT whole FROM pieces WHERE world = $1 AND `+unclaimed, world)
	for _, whole := range wholes {
		if _, underWay := db.uploads.Load(whole); !underWay && err == nil {
			err = db.deleteAll(ctx, write, pieceTable, `whole = $2 AND `+unclaimed, world, whole)
		}
	}
	return err
}
