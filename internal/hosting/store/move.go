package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	moverTTL      = 10 * time.Second
	moverPatience = time.Minute

	// One statement of a copy ends at either limit.
	rowsPerInsert  = 100
	bytesPerInsert = 1 << 20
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
	return target.write(ctx, func(t *tx) {
		t.exec(`{long transaction}`)
		id := t.addWorld(name, lease.Head)
		for table, columns := range worldTables {
			if t.err == nil {
				t.err = db.copyRows(t, table, columns, lease.World, id)
			}
		}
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

func (db *DB) copyRows(t *tx, table, columns string, from, to int64) error {
	rows, err := db.reader.QueryContext(t.ctx, fmt.Sprintf(`SELECT %s FROM %s WHERE world = $1`, columns, table), from)
	if err != nil {
		return err
	}
	defer rows.Close()
	row := make([]any, 1+strings.Count(columns, ","))
	fields := make([]any, len(row))
	for i := range row {
		fields[i] = &row[i]
	}
	args := []any{to}
	tuples := []string{}
	size := 0
	insert := func() {
		if len(tuples) > 0 {
			t.exec(fmt.Sprintf(`INSERT INTO %s (world, %s) VALUES %s`, table, columns, strings.Join(tuples, ", ")), args...)
		}
		args, tuples, size = args[:1], tuples[:0], 0
	}
	for t.err == nil && rows.Next() {
		t.err = rows.Scan(fields...)
		tuple := "($1"
		for _, value := range row {
			if data, isBlob := value.([]byte); isBlob {
				size += len(data)
			}
			args = append(args, value)
			tuple += fmt.Sprintf(", $%d", len(args))
		}
		tuples = append(tuples, tuple+")")
		if len(tuples) == rowsPerInsert || size >= bytesPerInsert {
			insert()
		}
	}
	insert()
	return errors.Join(t.err, rows.Err())
}
