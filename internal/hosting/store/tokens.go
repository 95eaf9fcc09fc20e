package store

import (
	"context"
	"errors"
)

// AddToken implements Store.
func (db *DB) AddToken(ctx context.Context, token Token) error {
	return orFenced(db.exec(ctx, `INSERT INTO tokens (world, hash, player)
		SELECT id, $2, $3 FROM worlds w WHERE id = $1 AND `+visible+`
			AND NOT EXISTS (SELECT 1 FROM servers s WHERE s.id = w.owner AND s.wants <> '') {keep row}`,
		token.World, token.Hash, token.Player))
}

// Token implements Store.
func (db *DB) Token(ctx context.Context, hash []byte) (Token, error) {
	token, err := one(ctx, db, func(t *Token) []any { return []any{&t.Hash, &t.World, &t.WorldName, &t.Player} },
		`SELECT t.hash, t.world, w.name, t.player FROM tokens t JOIN worlds w ON w.id = t.world WHERE t.hash = $1`, hash)
	if !errors.Is(err, ErrNotFound) {
		return token, err
	}
	reason, err := one(ctx, db, itself[string], `SELECT reason FROM revocations WHERE hash = $1 LIMIT 1`, hash)
	if err != nil {
		return Token{}, err
	}
	return Token{}, &Revoked{Reason: reason}
}

// Invited implements Store.
func (db *DB) Invited(ctx context.Context, world int64) (map[string]int, error) {
	type row struct {
		player string
		tokens int
	}
	rows, err := each(ctx, db, func(r *row) []any { return []any{&r.player, &r.tokens} },
		`SELECT player, COUNT(*) FROM tokens WHERE world = $1 GROUP BY player`, world)
	invited := make(map[string]int, len(rows))
	for _, r := range rows {
		invited[r.player] = r.tokens
	}
	return invited, err
}

// Revoke implements Store.
func (db *DB) Revoke(ctx context.Context, lease Lease, player, reason string) (count int, err error) {
	err = db.fencedBy(lease)(ctx, func(t *tx) {
		t.exec(`INSERT INTO revocations (world, hash, reason) SELECT world, hash, $3 FROM tokens WHERE world = $1 AND player = $2`,
			lease.World, player, reason)
		count = int(t.exec(`DELETE FROM tokens WHERE world = $1 AND player = $2`, lease.World, player))
	})
	return count, err
}
