package store

import (
	"context"
	"slices"
	"strings"
)

const selectWorlds = `SELECT w.id, w.name, w.head, COALESCE(w.owner, ''), COALESCE(s.url, '') FROM worlds w LEFT JOIN servers s ON s.id = w.owner WHERE ` + visible

func worldFields(w *World) []any { return []any{&w.ID, &w.Name, &w.Head, &w.Owner, &w.OwnerURL} }

// Create implements Store.
func (db *DB) Create(ctx context.Context, name string, first Snapshot) error {
	return db.stage(ctx, name, first.Seq, func(hidden Lease, reveal guard) error { return db.putSnapshot(ctx, reveal, hidden, first) })
}

// World implements Store.
func (db *DB) World(ctx context.Context, name string) (World, error) {
	return one(ctx, db, worldFields, selectWorlds+` AND w.name = $1`, name)
}

// List implements Store.
func (db *DB) List(ctx context.Context) ([]World, error) {
	worlds, err := each(ctx, db, worldFields, selectWorlds)
	slices.SortFunc(worlds, func(a, b World) int { return strings.Compare(a.Name, b.Name) }) // databases differ in their order
	return worlds, err
}

// Acquire implements Store. Like HandOver and the removal of a server, it locks the server's row before the world's.
func (db *DB) Acquire(ctx context.Context, name, server string) (Lease, error) {
	lease := Lease{Server: server}
	err := db.write(ctx, func(t *tx) {
		t.scan(ErrFenced, []any{&lease.World, &lease.Epoch, &lease.Head}, `
			UPDATE worlds SET owner = $2, epoch = epoch + 1
			WHERE name = $1 AND (owner IS NULL OR owner = $2) AND EXISTS (SELECT 1 FROM servers WHERE id = $2 {keep row})
			RETURNING id, epoch, head`, name, server)
	})
	return lease, err
}

// HandOver implements Store.
func (db *DB) HandOver(ctx context.Context, lease Lease, server string) error {
	return orFenced(db.exec(ctx, `UPDATE worlds SET epoch = epoch + 1,
		owner = (SELECT s.id FROM servers s WHERE s.id = $4 AND (NOT s.draining OR s.wants = worlds.name) {keep row}) WHERE `+leaseHolds,
		lease.World, lease.Server, lease.Epoch, server))
}
