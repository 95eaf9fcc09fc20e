package search

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/stats"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// The number of matches on a page.
const (
	DefaultLimit = 100
	MaxLimit     = 1000
)

// Parameters are the names that [ParseQuery] reads, with spaces between.
const Parameters = "player type item chest cell radius since until rejected order limit cursor"

// A Query says which inputs to find. An input must meet all that is given, and one change must meet the items, the
// chest and the cell together.
type Query struct {
	player, requestType, chest string
	items                      []string
	cell                       *engine.Cell
	radius                     float64
	since, until               time.Time
	rejected                   bool // such inputs are matches too

	newestFirst bool
	limit       int
	cursor      uint64 // the next seq to look at, or 0 on the first page

	selected stats.Selection
}

// ParseQuery reads a query as the route gets it. The command line passes its flags the same way.
func ParseQuery(values url.Values) (q Query, err error) {
	q = Query{player: values.Get("player"), requestType: strings.ToLower(values.Get("type")), chest: values.Get("chest"), limit: DefaultLimit}
	q.items = slices.DeleteFunc(slices.Clone(values["item"]), func(item string) bool { return item == "" })
	read := func(name, rule string, parse func(text string) error) {
		if text := values.Get(name); text != "" && parse(text) != nil && err == nil {
			err = fmt.Errorf("%s must be %s, not %.40q", name, rule, text)
		}
	}
	read("cell", "X,Y in whole numbers", q.parseCell)
	read("radius", "a number, 0 or more", func(text string) (err error) {
		q.radius, err = strconv.ParseFloat(text, 64)
		return requireThat(q.radius >= 0, err)
	})
	read("since", "a time such as 2026-05-01T18:00:00Z", func(text string) error { return q.since.UnmarshalText([]byte(text)) })
	read("until", "a time such as 2026-05-01T18:00:00Z", func(text string) error { return q.until.UnmarshalText([]byte(text)) })
	read("rejected", "true or false", func(text string) (err error) {
		q.rejected, err = strconv.ParseBool(text)
		return err
	})
	read("order", "oldest or newest", func(text string) error {
		q.newestFirst = text == "newest"
		return requireThat(q.newestFirst || text == "oldest", nil)
	})
	read("limit", fmt.Sprintf("a whole number from 1 to %d", MaxLimit), func(text string) (err error) {
		q.limit, err = strconv.Atoi(text)
		return requireThat(q.limit >= 1 && q.limit <= MaxLimit, err)
	})
	read("cursor", "that of the last page", func(text string) (err error) {
		q.cursor, err = strconv.ParseUint(text, 10, 63)
		return err
	})
	switch {
	case err != nil:
	case q.cell == nil && values.Get("radius") != "":
		err = errors.New("a radius needs a cell")
	case !q.until.IsZero() && q.until.Before(q.since):
		err = errors.New("until is before since")
	}
	return q, err
}

func requireThat(holds bool, err error) error {
	if err == nil && !holds {
		return strconv.ErrRange
	}
	return err
}

func (q *Query) parseCell(text string) error {
	xText, yText, _ := strings.Cut(text, ",")
	x, xErr := strconv.Atoi(strings.TrimSpace(xText))
	y, yErr := strconv.Atoi(strings.TrimSpace(yText))
	q.cell = &engine.Cell{X: x, Y: y}
	return errors.Join(xErr, yErr)
}

// resolve finds the query's items. Its error names what the world does not know now, which its past still may.
func (q *Query) resolve(world engine.WorldState) (unknown error) {
	q.selected, unknown = stats.Select(q.items, world)
	if unknown == nil && q.player != "" {
		unknown = stats.CheckPlayer(world, q.player)
	}
	if _, placed := world.Chest(q.chest); unknown == nil && q.chest != "" && !placed {
		var ids []string
		for chest := range world.Chests() {
			ids = append(ids, chest.ID)
		}
		unknown = fmt.Errorf("unknown chest %.80q%s", q.chest, suggest.Hint(q.chest, slices.Values(ids)))
	}
	types := append(world.Rules().RequestTypes(), stats.ReloadCause)
	isNamed := func(name string) bool { return strings.EqualFold(name, q.requestType) }
	if unknown == nil && q.requestType != "" && !slices.ContainsFunc(types, isNamed) {
		unknown = fmt.Errorf("unknown request type %.80q%s", q.requestType, suggest.Hint(q.requestType, slices.Values(types)))
	}
	return unknown
}

func (q *Query) isAboutChanges() bool { return q.selected != nil || q.chest != "" || q.cell != nil }

func (q *Query) isAboutTime() bool { return !q.since.IsZero() || !q.until.IsZero() }

func (q *Query) matches(r *record) bool {
	isAboutEffects := q.isAboutChanges() || q.player != "" || q.requestType != ""
	switch {
	case r.Code != "" && isAboutEffects && !q.rejected:
		return false
	case q.requestType != "" && r.Type != q.requestType && !slices.Contains(r.Types, q.requestType):
		return false
	case q.player != "" && !r.concerns(q.player):
		return false
	case q.isAboutChanges() && !slices.ContainsFunc(r.Changes, q.matchesChange):
		return false
	}
	first, last := q.times()
	return !q.isAboutTime() || (first <= r.UnixMS && r.UnixMS <= last)
}

// times returns the first and the last millisecond that match. An input without a time is before all of them.
func (q *Query) times() (first, last int64) {
	last = math.MaxInt64 / 2
	if !q.until.IsZero() {
		last = q.until.UnixMilli()
	}
	return max(q.since.UnixMilli(), 1), last
}

func (r *record) concerns(player string) bool {
	isTheirs := func(c Change) bool { return c.Kind == string(engine.HeldByPlayer) && c.Holder == player }
	return r.By == player || slices.Contains(r.Players, player) || slices.ContainsFunc(r.Changes, isTheirs)
}

func (q *Query) matchesChange(c Change) bool {
	switch {
	case q.selected != nil && !q.selected[c.Item] && !q.selected[c.Was] && !q.selected[c.Now]:
		return false
	case q.chest != "" && (c.Holder != q.chest || c.Kind == string(engine.HeldByPlayer)):
		return false
	}
	return q.cell == nil || (c.At != nil && q.cell.Position().Distance(engine.Cell{X: c.At[0], Y: c.At[1]}.Position()) <= q.radius)
}

// needles returns texts that the line of every matching record has.
func (q *Query) needles() (needles [][]byte) {
	names := []string{q.chest, q.player, q.requestType}
	if len(q.selected) == 1 {
		names = append(names, q.items[0])
	}
	for _, name := range names {
		if name != "" {
			needles = append(needles, rawjson.AppendString(nil, name))
		}
	}
	if q.cell != nil && q.radius < 1 {
		needles = append(needles, appendCell(nil, *pairOf(*q.cell)))
	}
	return needles
}
