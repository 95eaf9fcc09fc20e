package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// A page is rows on their way from one database to another, whose schemas have the same version.
type page struct {
	table   string
	columns []string
	rows    [][]any
}

// A querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error)
}

// eachPage runs a query for some of a table's rows, and holds one page of them at a time.
func eachPage(ctx context.Context, from querier, table string, use func(page) error, text string, args ...any) error {
	rows, err := from.QueryContext(ctx, text, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	p := page{table: table}
	p.columns, err = rows.Columns()
	size := 0
	for err == nil && rows.Next() {
		row, bytes, failure := scanRow(rows, len(p.columns))
		if failure != nil {
			return failure
		}
		p.rows = append(p.rows, row)
		size += bytes
		if len(p.rows) == pageRows || size >= pageBytes {
			err = use(p)
			p.rows, size = nil, 0
		}
	}
	if err == nil {
		err = rows.Err()
	}
	if err == nil && len(p.rows) > 0 {
		err = use(p)
	}
	return err
}

func scanRow(rows *sql.Rows, columns int) (row []any, bytes int, err error) {
	row = make([]any, columns)
	fields := make([]any, columns)
	for i := range row {
		fields[i] = &row[i]
	}
	err = rows.Scan(fields...)
	for i, value := range row {
		if data, isBlob := value.([]byte); isBlob {
			bytes += len(data)
			if data == nil { // how SQLite's driver gives an empty one, and takes NULL
				row[i] = []byte{}
			}
		}
	}
	return row, bytes, err
}

// set gives a column one value in every row.
func (p page) set(column string, value any) page {
	for i, name := range p.columns {
		if name == column {
			for _, row := range p.rows {
				row[i] = value
			}
		}
	}
	return p
}

// insert writes a page in one commit. PostgreSQL gets it outside a transaction, where it may take its time to arrive.
func (db *DB) insert(ctx context.Context, p page) error {
	if !db.shared {
		return db.write(ctx, func(t *tx) { t.insert(p) })
	}
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		_, err := raw.(*stdlib.Conn).Conn().CopyFrom(ctx, pgx.Identifier{p.table}, p.columns, pgx.CopyFromRows(p.rows))
		return err
	})
}

// insert takes several rows in each statement, but not so many that SQLite's driver is slow to find their arguments.
func (t *tx) insert(p page) {
	const rowsPerStatement = 25
	for rest := p.rows; len(rest) > 0; rest = rest[min(len(rest), rowsPerStatement):] {
		var args []any
		var tuples []string
		for _, row := range rest[:min(len(rest), rowsPerStatement)] {
			places := make([]string, len(row))
			for i, value := range row {
				args = append(args, value)
				places[i] = fmt.Sprint("$", len(args))
			}
			tuples = append(tuples, "("+strings.Join(places, ", ")+")")
		}
		t.exec(fmt.Sprintf(`INSERT INTO %s (%s) VALUES %s`, p.table, strings.Join(p.columns, ", "), strings.Join(tuples, ", ")), args...)
	}
}
