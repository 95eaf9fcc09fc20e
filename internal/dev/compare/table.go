package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// A table compares pairs of figures.
type table struct {
	headings [3]string // for the names, and for the two figures
	rows     []*row
}

// A row holds one pair of figures from each round. Its ratio is the median of theirs, so that a slow
// spell of the machine spoils one round and not the result.
type row struct {
	name          string
	format        string // of a figure
	goal          goal
	tops, bottoms []float64
}

// A goal bounds a ratio. The zero goal asks nothing.
type goal struct {
	limit   float64
	ceiling bool
}

func atLeast(limit float64) goal { return goal{limit, false} }
func atMost(limit float64) goal  { return goal{limit, true} }

func (g goal) String() string {
	if g.ceiling {
		return fmt.Sprint("at most ", g.limit)
	}
	return fmt.Sprint("at least ", g.limit)
}

func (t *table) addRow(name, format string, g goal) *row {
	r := &row{name: name, format: format, goal: g}
	t.rows = append(t.rows, r)
	return r
}

func (r *row) record(top, bottom float64) {
	r.tops = append(r.tops, top)
	r.bottoms = append(r.bottoms, bottom)
}

func (r *row) ratios() (ratios []float64) {
	for i, top := range r.tops {
		ratios = append(ratios, top/r.bottoms[i])
	}
	return ratios
}

func (r *row) met() bool {
	if r.goal.ceiling {
		return median(r.ratios()) <= r.goal.limit
	}
	return median(r.ratios()) >= r.goal.limit
}

func (r *row) verdict() string {
	switch {
	case r.goal == goal{}:
		return "none"
	case r.met():
		return r.goal.String() + ": met"
	}
	return r.goal.String() + ": MISSED"
}

func (t *table) met() bool {
	return !slices.ContainsFunc(t.rows, func(r *row) bool { return !r.met() })
}

func (t *table) print(w io.Writer) {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(columns, "\n%s\tratio\trange\tgoal\n", strings.Join(t.headings[:], "\t"))
	for _, r := range t.rows {
		ratios := r.ratios()
		fmt.Fprintf(columns, "%s\t%s\t%s\t%.2f\t%.2f to %.2f\t%s\n", r.name, fmt.Sprintf(r.format, median(r.tops)),
			fmt.Sprintf(r.format, median(r.bottoms)), median(ratios), slices.Min(ratios), slices.Max(ratios), r.verdict())
	}
	_ = columns.Flush() // nobody is left to tell
}

func median(figures []float64) float64 {
	sorted := slices.Sorted(slices.Values(figures))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
