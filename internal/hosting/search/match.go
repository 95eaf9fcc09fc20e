package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

// A match lists so many changes, and tells so many in its story.
const (
	maxListed = 100
	maxTold   = 6
)

// A Match is an input that a search found. The changes that were asked about come first.
type Match struct {
	Input
	Time        time.Time `json:"time,omitzero"`
	MoreChanges int       `json:"more_changes,omitzero"` // than it lists
	Story       string    `json:"story"`                 // the changes in words
}

func (q *Query) matchOf(r *record) Match {
	m := Match{Input: r.Input, Time: history.TimeOf(r.UnixMS)}
	rank := func(c Change) int {
		if q.matchesChange(c) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(m.Changes, func(a, b Change) int { return cmp.Compare(rank(a), rank(b)) })
	m.Story = m.story()
	if len(m.Changes) > maxListed {
		m.MoreChanges = len(m.Changes) - maxListed
		m.Changes = slices.Clone(m.Changes[:maxListed])
	}
	return m
}

func (m *Match) story() string {
	if m.Code != "" {
		return "rejected: " + string(m.Code)
	}
	var parts []string
	for _, change := range m.Changes[:min(len(m.Changes), maxTold)] {
		parts = append(parts, change.String())
	}
	if untold := len(m.Changes) - maxTold; untold > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", untold))
	}
	return strings.Join(parts, "; ")
}

func (c Change) String() string {
	var cell engine.Cell
	if c.At != nil {
		cell = engine.Cell{X: c.At[0], Y: c.At[1]}
	}
	switch {
	case c.Kind == BlockKind && c.Holder != "":
		return fmt.Sprintf("%v %s -> %s (chest %s)", cell, cmp.Or(c.Was, "nothing"), cmp.Or(c.Now, "nothing"), c.Holder)
	case c.Kind == BlockKind:
		return fmt.Sprintf("%v %s -> %s", cell, cmp.Or(c.Was, "nothing"), cmp.Or(c.Now, "nothing"))
	case c.Kind == string(engine.HeldByPlayer):
		return fmt.Sprintf("%s %+d %s", c.Holder, c.Count, c.Item)
	case c.Kind == string(engine.HeldOnGround):
		return fmt.Sprintf("ground at %v %+d %s", cell, c.Count, c.Item)
	case c.Item == "":
		return fmt.Sprintf("chest %s changed", c.Holder)
	}
	return fmt.Sprintf("chest %s %+d %s", c.Holder, c.Count, c.Item)
}
