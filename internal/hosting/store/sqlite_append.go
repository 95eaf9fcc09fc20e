package store

import (
	"cmp"
	"context"
	"database/sql"
	"sync"
)

// SQLite has one writer, and a commit waits for the disk. So the appends of all worlds that arrive during
// one commit share the next.
type appendQueue struct {
	mu      sync.Mutex
	waiting []*appending
	writing bool
}

type appending struct {
	lease    Lease
	after    uint64
	batches  []Batch
	receipts []Receipt

	leads chan bool // receives false once another has written it, or true if it is to write the next group
	err   error
}

var appendStatements = [...]string{
	advanceHead,
	`INSERT INTO log (world, first_seq, last_seq, revision, hash, data) VALUES ($1, $2, $3, $4, $5, $6) ` + orReplaceBatch,
	`INSERT INTO receipts (world, request, seq, made, results) VALUES ($1, $2, $3, {now}, $4) ON CONFLICT DO NOTHING`,
}

// appendInGroup cannot be cancelled once it has begun, just as a write to a local disk cannot.
func (db *DB) appendInGroup(ctx context.Context, mine *appending) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q := &db.appends
	q.mu.Lock()
	mine.leads = make(chan bool, 1)
	q.waiting = append(q.waiting, mine)
	if !q.writing {
		q.writing = true
		mine.leads <- true
	}
	q.mu.Unlock()
	if <-mine.leads {
		db.lead(q)
	}
	return mine.err
}

func (db *DB) lead(q *appendQueue) {
	q.mu.Lock()
	group := q.waiting
	q.waiting = nil
	q.mu.Unlock()
	err := db.writeGroup(group)
	for _, a := range group {
		a.err = cmp.Or(err, a.err)
		a.leads <- false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.writing = len(q.waiting) > 0
	if q.writing {
		q.waiting[0].leads <- true
	}
}

// writeGroup passes over an append whose lease is lost, and leaves ErrFenced in it.
func (db *DB) writeGroup(group []*appending) error {
	ctx := context.Background()
	var prepared [len(appendStatements)]*sql.Stmt
	for i, text := range appendStatements {
		found, err := db.statement(ctx, db.writer, text)
		if err != nil {
			return err
		}
		prepared[i] = found.(*sql.Stmt)
	}
	return db.write(ctx, func(t *tx) {
		advance := prepared[0]
		addBatch := prepared[1]
		addReceipt := prepared[2]
		run := func(statement *sql.Stmt, args ...any) (rows int64) {
			if t.err == nil {
				rows, t.err = affected(t.sql.StmtContext(ctx, statement).ExecContext(ctx, args...))
			}
			return rows
		}
		for _, a := range group {
			if run(advance, a.lease.World, a.lease.Server, a.lease.Epoch, a.after, a.batches[len(a.batches)-1].Last) == 0 {
				a.err = ErrFenced
				continue
			}
			for _, b := range a.batches {
				run(addBatch, a.lease.World, b.First, b.Last, b.Revision, b.Hash, b.Data)
			}
			for _, r := range a.receipts {
				run(addReceipt, a.lease.World, r.Key, r.Seq, r.Results)
			}
		}
	})
}
