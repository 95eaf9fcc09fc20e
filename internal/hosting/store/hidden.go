package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// A world is hidden while it is being filled or emptied, which takes many transactions. It then has no owner, no
// tokens and a name that nobody can ask for. Whoever works on it keeps hidden_until ahead of the clock. Once that
// has passed, Sweep takes the world, and raises its epoch so that it can never be shown.
const (
	visible    = `hidden_until IS NULL`
	hiddenTTL  = 30 * time.Second
	keepHidden = `UPDATE worlds SET hidden_until = {now} + $3 WHERE id = $1 AND epoch = $2 AND NOT ` + visible

	// briefSweep is how long a caller waits for rows that it has no more use for.
	briefSweep = time.Second
)

func hiddenName() string { return "/" + rand.Text() }

// stage adds a world, all of it or nothing. fill writes its rows, and the last of them through reveal.
func (db *DB) stage(ctx context.Context, name string, head uint64, fill func(hidden Lease, reveal guard) error) error {
	if _, err := db.World(ctx, name); err == nil {
		return ErrExists
	}
	var hidden Lease
	err := db.write(ctx, func(t *tx) {
		t.scan(nil, []any{&hidden.World}, `INSERT INTO worlds (name, head, epoch, hidden_until) VALUES ($1, $2, 0, {now} + $3) RETURNING id`,
			hiddenName(), head, hiddenTTL.Milliseconds())
	})
	if err != nil {
		return err
	}
	filling, stop := context.WithCancel(ctx)
	defer stop()
	go db.keepFromSweep(filling, hidden)
	err = fill(hidden, func(ctx context.Context, body func(*tx)) error {
		return db.write(ctx, func(t *tx) {
			t.fence(`UPDATE worlds SET name = $3, hidden_until = NULL WHERE id = $1 AND epoch = $2`, hidden.World, hidden.Epoch, name)
			body(t)
		})
	})
	if err != nil {
		return db.abandon(ctx, hidden, name, err)
	}
	return nil
}

func (db *DB) keepFromSweep(ctx context.Context, hidden Lease) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(hiddenTTL / 6):
			_, _ = db.exec(ctx, keepHidden, hidden.World, hidden.Epoch, hiddenTTL.Milliseconds()) // revealing it finds out
		}
	}
}

// abandon gives up a world that could not be staged, and returns the reason.
func (db *DB) abandon(ctx context.Context, hidden Lease, name string, cause error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), briefSweep)
	defer cancel()
	switch holder, err := db.World(ctx, name); {
	case err == nil && holder.ID != hidden.World:
		cause = ErrExists
	case errors.Is(cause, ErrFenced):
		cause = errors.New("it stalled for so long that the store dropped what had been written")
	}
	_ = db.empty(ctx, hidden.World) // or else Sweep does
	return cause
}

// Delete implements Store.
func (db *DB) Delete(ctx context.Context, lease Lease) error {
	err := db.fencedBy(lease)(ctx, func(t *tx) {
		t.exec(`UPDATE worlds SET name = $2, owner = NULL, hidden_until = 0 WHERE id = $1`, lease.World, hiddenName())
		t.exec(`DELETE FROM tokens WHERE world = $1`, lease.World)
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, briefSweep)
	defer cancel()
	_ = db.empty(ctx, lease.World) // or else Sweep does
	return nil
}

// Sweep implements Store. Servers that sweep together each take pages of the same world in turn.
func (db *DB) Sweep(ctx context.Context) error {
	left, err := each(ctx, db, itself[int64], `SELECT id FROM worlds WHERE hidden_until < {now}`)
	for _, world := range left {
		err = errors.Join(err, db.empty(ctx, world))
	}
	return err
}

// empty removes a hidden world, unless it has been revealed after all.
func (db *DB) empty(ctx context.Context, world int64) error {
	condemned := func(ctx context.Context, body func(*tx)) error {
		return db.write(ctx, func(t *tx) {
			t.fence(`UPDATE worlds SET epoch = epoch + 1, hidden_until = 0 WHERE id = $1 AND NOT `+visible, world)
			body(t)
		})
	}
	var err error
	for _, from := range bulkTables {
		if err == nil {
			err = db.deleteAll(ctx, condemned, from, `TRUE`, world)
		}
	}
	if err == nil {
		err = condemned(ctx, func(t *tx) { t.exec(`DELETE FROM worlds WHERE id = $1`, world) })
	}
	if errors.Is(err, ErrFenced) {
		return nil
	}
	return err
}
