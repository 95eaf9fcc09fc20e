package store

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"time"
)

const (
	// maxGroups is how many groups a server has on their way at once. With fewer, each is larger and an append costs less.
	maxGroups = 2
	// An append of more bytes goes alone, so that no other world waits for it.
	maxGroupedBytes = 16 << 10
	maxGroupSize    = 256
	maxGroupBytes   = 256 << 10 // so that a group crosses a slow link within its time
	groupTimeout    = 4 * time.Second
)

// A groupQueue holds the appends of all worlds that wait for the next statement.
type groupQueue struct {
	mu      sync.Mutex
	waiting []*groupedAppend
	writers int
}

type groupedAppend struct {
	*appending
	ctx     context.Context
	written bool
	done    chan error
}

// appendShared tries an append in a group, which waits for no lock. One that the group passes over is locked or fenced,
// and finds out which alone.
func (db *DB) appendShared(ctx context.Context, a *appending) error {
	if a.size() > maxGroupedBytes {
		return db.appendAlone(ctx, a)
	}
	q := &db.groups
	mine := &groupedAppend{appending: a, ctx: ctx, done: make(chan error, 1)}
	q.mu.Lock()
	q.waiting = append(q.waiting, mine)
	if q.writers < maxGroups {
		q.writers++
		go db.writeGroups(q)
	}
	q.mu.Unlock()
	select {
	case err := <-mine.done:
		if err != nil || mine.written {
			return err
		}
		return db.appendAlone(ctx, a)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *appending) size() (bytes int) {
	for _, b := range a.batches {
		bytes += len(b.Data)
	}
	for _, r := range a.receipts {
		bytes += len(r.Results)
	}
	return bytes
}

func (db *DB) writeGroups(q *groupQueue) {
	for group := q.next(); len(group) > 0; group = q.next() {
		err := db.appendGroup(group)
		for _, a := range group {
			a.done <- err
		}
	}
}

// next ends a writer's turn when it returns nothing.
func (q *groupQueue) next() (group []*groupedAppend) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(a *groupedAppend) bool { return a.ctx.Err() != nil })
	size := 0
	for bytes := 0; size < min(len(q.waiting), maxGroupSize) && bytes < maxGroupBytes; size++ {
		bytes += q.waiting[size].size()
	}
	group = q.waiting[:size]
	q.waiting = slices.Clone(q.waiting[size:])
	if size == 0 {
		q.writers--
	}
	return group
}

// appendGroup is one statement, in which n is an append's place in the group.
func (db *DB) appendGroup(group []*groupedAppend) error {
	ctx, cancel := context.WithTimeout(context.Background(), groupTimeout)
	defer cancel()
	statement, err := db.statement(ctx, db.writer, `
		WITH held AS (
			SELECT w.id, a.last, a.n
			FROM unnest($1::BIGINT[], $2::TEXT[], $3::BIGINT[], $4::BIGINT[], $5::BIGINT[]) WITH ORDINALITY AS a (id, owner, epoch, head, last, n)
			JOIN worlds w USING (id, owner, epoch, head) WHERE w.id = ANY ($1) FOR NO KEY UPDATE OF w SKIP LOCKED),
		fenced AS (UPDATE worlds w SET head = last FROM held WHERE w.id = held.id AND w.id = ANY ($1) RETURNING w.id, n),
		logged AS (
			INSERT INTO log (world, first_seq, last_seq, revision, hash, data) SELECT id, first, last, revision, hash, data
			FROM unnest($6::BIGINT[], $7::BIGINT[], $8::BIGINT[], $9::INTEGER[], $10::TEXT[], $11::BYTEA[]) AS b (n, first, last, revision, hash, data)
			JOIN fenced USING (n) `+orReplaceBatch+`),
		noted AS (
			INSERT INTO receipts (world, request, seq, made, results) SELECT id, request, seq, {now}, results
			FROM unnest($12::BIGINT[], $13::BYTEA[], $14::BIGINT[], $15::BYTEA[]) AS r (n, request, seq, results)
			JOIN fenced USING (n) ON CONFLICT DO NOTHING)
		SELECT n FROM fenced`)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(ctx, groupColumns(group)...)
	if err != nil {
		return err
	}
	return markWritten(rows, group)
}

func groupColumns(group []*groupedAppend) []any {
	var batches []Batch
	var receipts []Receipt
	batchPlaces := []int64{}
	receiptPlaces := []int64{}
	for i, a := range group {
		place := []int64{int64(i + 1)}
		batches, batchPlaces = append(batches, a.batches...), append(batchPlaces, slices.Repeat(place, len(a.batches))...)
		receipts, receiptPlaces = append(receipts, a.receipts...), append(receiptPlaces, slices.Repeat(place, len(a.receipts))...)
	}
	return slices.Concat([]any{
		column(group, func(a *groupedAppend) int64 { return a.lease.World }),
		column(group, func(a *groupedAppend) string { return a.lease.Server }),
		column(group, func(a *groupedAppend) int64 { return a.lease.Epoch }),
		column(group, func(a *groupedAppend) int64 { return int64(a.after) }),
		column(group, func(a *groupedAppend) int64 { return int64(a.batches[len(a.batches)-1].Last) }),
		batchPlaces,
	}, batchColumns(batches), []any{receiptPlaces}, receiptColumns(receipts))
}

// markWritten reads to the end, where PostgreSQL says whether the commit succeeded.
func markWritten(rows *sql.Rows, group []*groupedAppend) error {
	defer rows.Close()
	for rows.Next() {
		var place int
		if err := rows.Scan(&place); err != nil {
			return err
		}
		group[place-1].written = true
	}
	return rows.Err()
}

// appendAlone is one statement too: one round trip, and no lock held between two.
func (db *DB) appendAlone(ctx context.Context, a *appending) error {
	return orFenced(db.exec(ctx, `
		WITH fenced AS (`+advanceHead+` RETURNING id),
		noted AS (
			INSERT INTO receipts (world, request, seq, made, results)
			SELECT id, request, seq, {now}, results FROM fenced, unnest($11::BYTEA[], $12::BIGINT[], $13::BYTEA[]) AS r (request, seq, results)
			ON CONFLICT DO NOTHING)
		INSERT INTO log (world, first_seq, last_seq, revision, hash, data)
		SELECT id, b.* FROM fenced, unnest($6::BIGINT[], $7::BIGINT[], $8::INTEGER[], $9::TEXT[], $10::BYTEA[]) AS b `+orReplaceBatch,
		slices.Concat([]any{a.lease.World, a.lease.Server, a.lease.Epoch, a.after, a.batches[len(a.batches)-1].Last},
			batchColumns(a.batches), receiptColumns(a.receipts))...))
}

func batchColumns(batches []Batch) []any {
	return []any{
		column(batches, func(b Batch) int64 { return int64(b.First) }),
		column(batches, func(b Batch) int64 { return int64(b.Last) }),
		column(batches, func(b Batch) int32 { return int32(b.Revision) }),
		column(batches, func(b Batch) string { return b.Hash }),
		column(batches, func(b Batch) []byte { return b.Data }),
	}
}

func receiptColumns(receipts []Receipt) []any {
	return []any{
		column(receipts, func(r Receipt) []byte { return r.Key }),
		column(receipts, func(r Receipt) int64 { return int64(r.Seq) }),
		column(receipts, func(r Receipt) []byte { return r.Results }),
	}
}

func column[R, C any](rows []R, of func(R) C) []C {
	values := make([]C, len(rows))
	for i, row := range rows {
		values[i] = of(row)
	}
	return values
}
