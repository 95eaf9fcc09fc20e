package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

const (
	moverTTL      = 10 * time.Second
	moverPatience = time.Minute
)

// Hold gets a world's lease, so that nobody writes it until release is called. It asks the owner for it, or
// outwaits one that has died: an owner that was not told would go on answering reads.
// The context that it returns ends if the hold is lost.
func (db *DB) Hold(ctx context.Context, name string) (_ context.Context, lease Lease, release func(), err error) {
	mover := Server{ID: rand.Text(), Draining: true, Wants: name}
	if err := db.Join(ctx, mover, moverTTL); err != nil {
		return nil, lease, nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	release = func() {
		stop(nil)
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), moverTTL)
		defer cancel()
		_ = db.Leave(leaving, mover.ID) // or else its time runs out
	}
	go func() {
		// With SQLite nobody else is there to remove it.
		for ticks := time.Tick(moverTTL / 5); db.shared && ctx.Err() == nil; <-ticks {
			if err := db.Renew(ctx, mover, moverTTL); errors.Is(err, ErrFenced) {
				stop(err)
			}
		}
	}()
	lease, err = db.awaitLease(ctx, name, mover.ID)
	if err != nil {
		release()
	}
	return ctx, lease, release, err
}

func (db *DB) awaitLease(ctx context.Context, name, server string) (Lease, error) {
	for started := time.Now(); time.Since(started) < moverPatience; time.Sleep(100 * time.Millisecond) {
		lease, err := db.Acquire(ctx, name, server)
		if !errors.Is(err, ErrFenced) {
			return lease, err
		}
		if _, err := db.World(ctx, name); err != nil {
			return Lease{}, fmt.Errorf("the world %q: %w", name, err)
		}
		if err := db.Expire(ctx); err != nil {
			return Lease{}, err
		}
	}
	return Lease{}, fmt.Errorf("the world %q was not given up within %v; another move may have it", name, moverPatience)
}

// CopyTo adds a world, with its history, receipts and tokens, to another store: all of it, or nothing.
func (db *DB) CopyTo(ctx context.Context, lease Lease, target *DB, name string) error {
	if err := db.checkTokensAreNew(ctx, lease.World, target); err != nil {
		return err
	}
	return target.stage(ctx, name, lease.Head, func(hidden Lease, reveal guard) error {
		copyTable := func(from table, use func(page) error) error {
			relabel := func(p page) error { return use(p.set("world", hidden.World)) }
			return eachPage(ctx, db.reader, from.name, relabel, `SELECT * FROM `+from.name+` WHERE world = $1`, lease.World)
		}
		var pace pacer
		for _, from := range bulkTables {
			err := copyTable(from, func(p page) error {
				return pace.step(ctx, target, func(ctx context.Context) error { return target.insert(ctx, p) })
			})
			if err != nil {
				return err
			}
		}
		var tokens []page
		err := copyTable(tokenTable, func(p page) error {
			tokens = append(tokens, p)
			return nil
		})
		if err != nil {
			return err
		}
		return reveal(ctx, func(t *tx) {
			for _, p := range tokens {
				t.insert(p)
			}
		})
	})
}

func (db *DB) checkTokensAreNew(ctx context.Context, world int64, target *DB) error {
	hashes, err := each(ctx, db, itself[[]byte], `SELECT hash FROM tokens WHERE world = $1`, world)
	for _, hash := range hashes {
		if token, err := target.Token(ctx, hash); err == nil {
			return fmt.Errorf("its tokens are good for the world %q there already, and a token has one world; remove that copy first", token.WorldName)
		} else if !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return err
}
