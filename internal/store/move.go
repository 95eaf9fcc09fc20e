package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
)

const moverTTL = 10 * time.Second

// Seize takes a world from whichever server has it, so that nobody writes it until release is called.
// The context that it returns ends if the hold is lost.
func (db *DB) Seize(ctx context.Context, name string) (_ context.Context, lease Lease, release func(), err error) {
	mover := Server{ID: rand.Text(), Draining: true}
	if err := db.Join(ctx, mover, moverTTL); err != nil {
		return nil, lease, nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	release = func() {
		stop(nil)
		_ = db.Leave(context.WithoutCancel(ctx), mover.ID) // or else its time runs out
	}
	go func() {
		for ticks := time.Tick(moverTTL / 5); ctx.Err() == nil; <-ticks {
			if err := db.Renew(ctx, mover, moverTTL); errors.Is(err, ErrFenced) {
				stop(err)
			}
		}
	}()
	if lease, err = db.acquire(ctx, name, mover.ID, true); err != nil {
		release()
	}
	return ctx, lease, release, err
}

// CopyTo adds a world, with its history, receipts and tokens, to another store: all of it, or nothing.
func (db *DB) CopyTo(ctx context.Context, lease Lease, target *DB, name string) error {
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

func (db *DB) copyRows(t *tx, table, columns string, from, to int64) error {
	rows, err := db.reader.QueryContext(t.ctx, fmt.Sprintf(`SELECT %s FROM %s WHERE world = $1`, columns, table), from)
	if err != nil {
		return err
	}
	defer rows.Close()
	values, fields, places := make([]any, 2+strings.Count(columns, ",")), []any{}, "$1"
	for i := 1; i < len(values); i++ {
		fields, places = append(fields, &values[i]), fmt.Sprintf("%s, $%d", places, i+1)
	}
	insert := fmt.Sprintf(`INSERT INTO %s (world, %s) VALUES (%s)`, table, columns, places)
	for values[0] = to; t.err == nil && rows.Next(); {
		t.err = rows.Scan(fields...)
		t.exec(insert, values...)
	}
	return errors.Join(t.err, rows.Err())
}
