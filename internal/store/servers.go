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
		t.exec(`INSERT INTO servers (id, url, operator, draining, alive_until) VALUES ($1, $2, $3, $4, {now} + $5)`,
			s.ID, s.URL, s.Operator, s.Draining, ttl.Milliseconds())
	})
}

// Renew implements Store. It may succeed late: nobody takes a world before removing its owner's row,
// and that row's lock orders the two.
func (db *DB) Renew(ctx context.Context, s Server, ttl time.Duration) error {
	return orFenced(db.exec(ctx, `UPDATE servers SET draining = $2, alive_until = {now} + $3 WHERE id = $1`, s.ID, s.Draining, ttl.Milliseconds()))
}

// Leave implements Store.
func (db *DB) Leave(ctx context.Context, server string) error {
	_, err := db.exec(ctx, `DELETE FROM servers WHERE id = $1`, server)
	return err
}

// Census implements Store.
func (db *DB) Census(ctx context.Context) (servers []Server, worlds int, err error) {
	if _, err := db.exec(ctx, `DELETE FROM servers WHERE alive_until < {now}`); err != nil {
		return nil, 0, err
	}
	// The row with no ID counts the worlds that have no owner.
	servers, err = each(ctx, db, func(s *Server) []any { return []any{&s.ID, &s.URL, &s.Operator, &s.Draining, &s.Worlds} }, `
		WITH owned AS (SELECT owner, COUNT(*) AS worlds FROM worlds GROUP BY owner)
		SELECT id, url, operator, draining, COALESCE(worlds, 0) FROM servers LEFT JOIN owned ON owner = id
		UNION ALL SELECT '', '', '', FALSE, worlds FROM owned WHERE owner IS NULL
		ORDER BY 1`)
	for _, server := range servers {
		worlds += server.Worlds
	}
	return slices.DeleteFunc(servers, func(s Server) bool { return s.ID == "" }), worlds, err
}
