package store

import "context"

const selectWorlds = `SELECT w.id, w.name, w.head, COALESCE(w.owner, ''), COALESCE(s.url, '') FROM worlds w LEFT JOIN servers s ON s.id = w.owner `

func worldFields(w *World) []any { return []any{&w.ID, &w.Name, &w.Head, &w.Owner, &w.OwnerURL} }

// Create implements Store.
func (db *DB) Create(ctx context.Context, name string, first Snapshot) error {
	return db.write(ctx, func(t *tx) { t.putSnapshot(t.addWorld(name, first.Seq), first) })
}

func (t *tx) addWorld(name string, head uint64) (id int64) {
	t.scan(ErrExists, []any{&id}, `INSERT INTO worlds (name, head, epoch) VALUES ($1, $2, 0) ON CONFLICT (name) DO NOTHING RETURNING id`, name, head)
	return id
}

// World implements Store.
func (db *DB) World(ctx context.Context, name string) (World, error) {
	return one(ctx, db, worldFields, selectWorlds+`WHERE w.name = $1`, name)
}

// List implements Store.
func (db *DB) List(ctx context.Context) ([]World, error) {
	return each(ctx, db, worldFields, selectWorlds+`ORDER BY w.name`)
}

// Acquire implements Store.
func (db *DB) Acquire(ctx context.Context, name, server string) (Lease, error) {
	return db.acquire(ctx, name, server, false)
}

func (db *DB) acquire(ctx context.Context, name, server string, fromAnyone bool) (Lease, error) {
	lease := Lease{Server: server}
	err := db.write(ctx, func(t *tx) {
		t.scan(ErrFenced, []any{&lease.World, &lease.Epoch, &lease.Head}, `
			UPDATE worlds SET owner = $2, epoch = epoch + 1
			WHERE name = $1 AND (owner IS NULL OR owner = $2 OR $3) AND EXISTS (SELECT 1 FROM servers WHERE id = $2)
			RETURNING id, epoch, head`, name, server, fromAnyone)
	})
	return lease, err
}

// HandOver implements Store.
func (db *DB) HandOver(ctx context.Context, lease Lease, server string) error {
	return orFenced(db.exec(ctx, `UPDATE worlds SET owner = (SELECT id FROM servers WHERE id = $4), epoch = epoch + 1 WHERE `+leaseHolds,
		lease.World, lease.Server, lease.Epoch, server))
}

// Delete implements Store.
func (db *DB) Delete(ctx context.Context, lease Lease) error {
	return orFenced(db.exec(ctx, `DELETE FROM worlds WHERE `+leaseHolds, lease.World, lease.Server, lease.Epoch))
}

// AddToken implements Store.
func (db *DB) AddToken(ctx context.Context, token Token) error {
	_, err := db.exec(ctx, `INSERT INTO tokens (world, hash, player) VALUES ($1, $2, $3)`, token.World, token.Hash, token.Player)
	return err
}

// Token implements Store.
func (db *DB) Token(ctx context.Context, hash []byte) (Token, error) {
	return one(ctx, db, func(t *Token) []any { return []any{&t.Hash, &t.World, &t.WorldName, &t.Player} },
		`SELECT t.hash, t.world, w.name, t.player FROM tokens t JOIN worlds w ON w.id = t.world WHERE t.hash = $1`, hash)
}

// Revoke implements Store.
func (db *DB) Revoke(ctx context.Context, lease Lease, player string) (count int, err error) {
	err = db.writeFenced(ctx, lease, func(t *tx) {
		count = int(t.exec(`DELETE FROM tokens WHERE world = $1 AND player = $2`, lease.World, player))
	})
	return count, err
}
