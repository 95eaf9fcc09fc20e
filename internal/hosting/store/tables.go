package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Whatever is as large as a world is read, written and deleted a page at a time. A page ends with the row that
// reaches either limit.
const (
	pageRows  = 1000
	pageBytes = 1 << 20
)

// stepTimeout bounds the work on one page, so that a caller need not guess how long the whole may take.
const stepTimeout = time.Minute

// A table holds rows of worlds.
type table struct {
	name    string
	key     string // the columns that tell one world's rows apart
	payload string // the column that may be large
}

var (
	logTable        = table{"log", "first_seq", "data"}
	snapshotTable   = table{"snapshots", "seq", "data"}
	packTable       = table{"packs", "digest", "data"}
	pieceTable      = table{"pieces", "whole, n", "data"}
	receiptTable    = table{"receipts", "request", "results"}
	trailTable      = table{"trails", "last_seq", "data"}
	tokenTable      = table{"tokens", "hash", "hash"}
	seatTable       = table{"seats", "player", "player"}
	revocationTable = table{"revocations", "hash", "reason"}

	// bulkTables are all but tokens, which come and go with their world's name.
	bulkTables = []table{snapshotTable, packTable, pieceTable, logTable, trailTable, receiptTable, seatTable, revocationTable}
)

// page is a condition for the first page of the rows of the world $1 that meet another, which may end in ORDER BY.
// Neither database reads a payload to learn its length.
func (t table) page(condition string) string {
	return fmt.Sprintf(`world = $1 AND (%[2]s) IN (
		SELECT %[2]s FROM (
			SELECT %[2]s, SUM(size) OVER (ORDER BY %[2]s) - size AS earlier FROM (
				SELECT %[2]s, length(%[3]s) AS size FROM %[1]s WHERE world = $1 AND %[4]s LIMIT %[5]d) AS sized) AS summed
		WHERE earlier < %[6]d)`, t.name, t.key, t.payload, condition, pageRows, pageBytes)
}

// A guard runs a transaction, if the right to write still holds.
type guard func(context.Context, func(*tx)) error

// deleteAll removes the rows that meet a condition, a page in each transaction. The first argument is the world.
func (db *DB) deleteAll(ctx context.Context, write guard, from table, condition string, args ...any) error {
	var pace pacer
	for {
		_, err := one(ctx, db, itself[int], `SELECT 1 FROM `+from.name+` WHERE world = $1 AND `+condition+` LIMIT 1`, args...)
		if errors.Is(err, ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		err = pace.step(ctx, db, func(ctx context.Context) error {
			return write(ctx, func(t *tx) { t.exec(`DELETE FROM `+from.name+` WHERE `+from.page(condition), args...) })
		})
		if err != nil {
			return err
		}
	}
}

// A pacer leaves SQLite's one writer free for half the time. Another process that wants it only looks now and then,
// and would miss a shorter gap.
type pacer struct{ resume time.Time }

func (p *pacer) step(ctx context.Context, db *DB, write func(context.Context) error) error {
	const longestRest = 200 * time.Millisecond
	if !db.shared {
		time.Sleep(time.Until(p.resume))
	}
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	started := time.Now()
	err := write(ctx)
	p.resume = time.Now().Add(min(time.Since(started), longestRest))
	return err
}
