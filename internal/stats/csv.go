package stats

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A CSV writes the holdings of reports one after another, under one header.
type CSV struct {
	rows    *csv.Writer
	started bool
}

// NewCSV writes nothing until it has a report.
func NewCSV(w io.Writer) *CSV { return &CSV{rows: csv.NewWriter(w)} }

// Write adds a report's rows.
func (c *CSV) Write(r *Report) error {
	var rows [][]string
	if !c.started {
		c.started = true
		rows = append(rows, []string{"tick", "kind", "holder", "item", "count"})
	}
	tick := strconv.FormatInt(r.Tick, 10)
	for _, h := range r.Holdings() {
		rows = append(rows, []string{tick, string(h.Holder), asText(h.ID), asText(h.Item), strconv.Itoa(h.Count)})
	}
	return c.rows.WriteAll(rows)
}

// asText puts an apostrophe before a name that a spreadsheet could take for a formula, a number or a truth value.
// A name's own first apostrophe gets one too, so a program can always take one away.
func asText(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	isWord := unicode.IsLetter(first) || first == '_'
	if name == "" || (isWord && !strings.EqualFold(name, "true") && !strings.EqualFold(name, "false")) {
		return name
	}
	return "'" + name
}
