package store

import "context"

// Seats implements Store.
func (db *DB) Seats(ctx context.Context, world int64) ([]Seat, error) {
	return each(ctx, db, func(s *Seat) []any { return []any{&s.Player, &s.Operator} },
		`SELECT player, operator <> 0 FROM seats WHERE world = $1`, world)
}

// PutSeat implements Store. The flag is stored as a number, which both databases read alike when a world moves.
func (db *DB) PutSeat(ctx context.Context, lease Lease, seat Seat) error {
	operator := 0
	if seat.Operator {
		operator = 1
	}
	return db.fencedBy(lease)(ctx, func(t *tx) {
		t.exec(`INSERT INTO seats (world, player, operator) VALUES ($1, $2, $3)
			ON CONFLICT (world, player) DO UPDATE SET operator = excluded.operator`, lease.World, seat.Player, operator)
	})
}

// DropSeat implements Store.
func (db *DB) DropSeat(ctx context.Context, lease Lease, player string) error {
	return db.fencedBy(lease)(ctx, func(t *tx) { t.exec(`DELETE FROM seats WHERE world = $1 AND player = $2`, lease.World, player) })
}
