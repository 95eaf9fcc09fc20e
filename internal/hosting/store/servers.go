package store

import (
	"context"
	"slices"
	"time"
)

// Join implements Store.
func (db *DB) Join(ctx context.Context, s Server, ttl time.Duration) error {
	return db.write(ctx, func(t *tx) {
		if !db.shared {
			t.exec(`DELETE FROM servers`)
		}
		t.exec(`INSERT INTO servers (id, url, operator, draining, wants, alive_until) VALUES ($1, $2, $3, $4, $5, {now} + $6)`,
			s.ID, s.URL, s.Operator, s.Draining, s.Wants, ttl.Milliseconds())
	})
}

// Renew implements Store. It may succeed late: nobody takes a world before removing its owner's row,
// and that row's lock orders the two. One that was given up on may arrive after the next, and undoes nothing.
func (db *DB) Renew(ctx context.Context, s Server, ttl time.Duration) error {
	rows, err := db.execIn(ctx, db.keeper, `UPDATE servers SET draining = draining OR $2, alive_until = {greatest}(alive_until, {now} + $3) WHERE id = $1`,
		s.ID, s.Draining, ttl.Milliseconds())
	if err != nil && db.shared {
		db.dropIdle()
	}
	return orFenced(rows, err)
}

// Leave implements Store.
func (db *DB) Leave(ctx context.Context, server string) error {
	_, err := db.exec(ctx, `DELETE FROM servers WHERE id = $1`, server)
	return err
}

// Expire implements Store.
func (db *DB) Expire(ctx context.Context) error {
	_, err := db.exec(ctx, `DELETE FROM servers WHERE alive_until < {now}`)
	return err
}

// Census implements Store.
func (db *DB) Census(ctx context.Context) (servers []Server, worlds int, err error) {
	// The row with no ID counts the worlds that have no owner.
	servers, err = each(ctx, db, func(s *Server) []any { return []any{&s.ID, &s.URL, &s.Operator, &s.Draining, &s.Wants, &s.Worlds} }, `
		WITH owned AS (SELECT owner, COUNT(*) AS worlds FROM worlds WHERE `+visible+` GROUP BY owner)
		SELECT id, url, operator, draining, wants, COALESCE(worlds, 0) FROM servers LEFT JOIN owned ON owner = id
		UNION ALL SELECT '', '', '', FALSE, '', worlds FROM owned WHERE owner IS NULL
		ORDER BY 1`)
	for _, server := range servers {
		worlds += server.Worlds
	}
	return slices.DeleteFunc(servers, func(s Server) bool { return s.ID == "" }), worlds, err
}
