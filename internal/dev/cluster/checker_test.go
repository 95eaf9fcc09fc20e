package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// A tally is what the ledger pack says of itself.
type tally struct {
	Count int
	Last  string
}

// An op is one write or read of a world as its client saw it, from the first try to the last.
type op struct {
	note       string // that it wrote; "" for a read
	start, end time.Duration
	answered   bool
	seq        uint64
	tally
}

// An entry is a note in a world's log.
type entry struct {
	seq  uint64
	note string
}

// An anomaly is something that one server, which never failed, could not have done.
type anomaly struct{ kind, detail string }

const (
	lost      = "lost"
	doubled   = "doubled"
	reordered = "reordered"
	stale     = "stale"
	phantom   = "phantom"
)

// checkOrder needs no log: whatever starts after an answer must come after what that answer showed.
func checkOrder(ops []op) (found []anomaly) {
	answered := slices.DeleteFunc(slices.Clone(ops), func(o op) bool { return !o.answered })
	slices.SortFunc(answered, func(a, b op) int { return cmp.Compare(a.end, b.end) })
	shown := make([]op, len(answered)+1) // the most that the first so many answers showed
	for i, o := range answered {
		shown[i+1] = op{seq: max(shown[i].seq, o.seq), tally: tally{Count: max(shown[i].Count, o.Count)}}
	}
	firstSent := map[string]time.Duration{}
	for _, o := range ops {
		if earlier, again := firstSent[o.note]; !again || o.start < earlier {
			firstSent[o.note] = o.start
		}
	}
	for _, o := range answered {
		if o.note != "" {
			o.start = firstSent[o.note]
		}
		before := shown[sort.Search(len(answered), func(i int) bool { return answered[i].end >= o.start })]
		detail := func() string {
			return fmt.Sprintf("%+v began after an answer with seq %d and count %d", o, before.seq, before.Count)
		}
		if o.note == "" && (o.Count < before.Count || o.seq < before.seq) {
			found = append(found, anomaly{stale, detail()})
		} else if o.note != "" && (o.Count <= before.Count || o.seq <= before.seq) {
			found = append(found, anomaly{reordered, detail()})
		}
	}
	return found
}

// checkLog holds every answer against the log as it ended.
func checkLog(ops []op, log []entry) (found []anomaly) {
	report := func(kind, format string, args ...any) {
		found = append(found, anomaly{kind, fmt.Sprintf(format, args...)})
	}
	sent, places := map[string]bool{}, map[string]int{}
	for _, o := range ops {
		sent[o.note] = true
	}
	for i, e := range log {
		if first, again := places[e.note]; again {
			report(doubled, "%+v is in the log after %+v", e, log[first])
			continue
		}
		places[e.note] = i
		if !sent[e.note] {
			report(phantom, "nobody sent %+v", e)
		}
	}
	for _, o := range ops {
		var want tally
		want.Count = sort.Search(len(log), func(i int) bool { return log[i].seq > o.seq })
		if want.Count > 0 {
			want.Last = log[want.Count-1].note
		}
		switch place, logged := places[o.note]; {
		case !o.answered:
		case o.note != "" && !logged:
			report(lost, "%+v is not in the log", o)
		case o.note != "" && (log[place].seq != o.seq || o.tally != want):
			report(reordered, "%+v is note %d of the log, at seq %d", o, place+1, log[place].seq)
		case o.tally != want:
			report(phantom, "%+v saw what the log, with %+v there, does not hold", o, want)
		}
	}
	return found
}

func TestTheCheckerFindsEachKindOfAnomaly(t *testing.T) {
	wrote := func(note string, start, end time.Duration, seq uint64, count int) op {
		return op{note, start, end, true, seq, tally{count, note}}
	}
	read := func(start, end time.Duration, seq uint64, count int, last string) op {
		return op{"", start, end, true, seq, tally{count, last}}
	}
	a, b, unanswered := wrote("a", 1, 2, 10, 1), wrote("b", 3, 6, 20, 2), op{note: "b", start: 3, end: 4}
	both := []entry{{10, "a"}, {20, "b"}}
	for name, c := range map[string]struct {
		ops  []op
		log  []entry
		want []string
	}{
		"reads beside a write see either":    {[]op{a, b, read(0, 9, 0, 0, ""), read(4, 5, 15, 1, "a"), read(4, 7, 25, 2, "b")}, both, nil},
		"writes side by side go either way":  {[]op{wrote("b", 1, 3, 20, 2), wrote("a", 2, 4, 10, 1)}, both, nil},
		"an unanswered write may be there":   {[]op{a, unanswered}, both, nil},
		"an unanswered write may be missing": {[]op{a, unanswered}, both[:1], nil},
		"a retry gets the first answer":      {[]op{a, b, wrote("a", 7, 8, 10, 1)}, both, nil},

		"an answered write is missing":          {[]op{a, b}, both[:1], []string{lost}},
		"a write is there twice":                {[]op{a, b}, append(both[:2:2], entry{30, "a"}), []string{doubled}},
		"a retry gets another answer":           {[]op{a, b, wrote("a", 7, 8, 30, 3)}, both, []string{reordered}},
		"the log has another order":             {[]op{a, b}, []entry{{10, "b"}, {20, "a"}}, []string{reordered, reordered}},
		"a later write goes first":              {[]op{wrote("b", 1, 2, 20, 2), wrote("a", 3, 4, 10, 1)}, both, []string{reordered}},
		"a read misses an answered write":       {[]op{a, b, read(7, 8, 15, 1, "a")}, both, []string{stale}},
		"a read misses what another saw":        {[]op{a, unanswered, read(4, 5, 20, 2, "b"), read(6, 7, 15, 1, "a")}, both, []string{stale}},
		"a read misses ticks that another saw":  {[]op{a, read(3, 4, 15, 1, "a"), read(5, 6, 14, 1, "a")}, both[:1], []string{stale}},
		"a read saw a write that was then lost": {[]op{a, unanswered, read(4, 5, 20, 2, "b")}, both[:1], []string{phantom}},
		"the log has what nobody sent":          {[]op{a}, both, []string{phantom}},
	} {
		var kinds []string
		for _, found := range append(checkOrder(c.ops), checkLog(c.ops, c.log)...) {
			kinds = append(kinds, found.kind)
		}
		assert.Equal(t, c.want, kinds, name)
	}
}
