package history_test

import (
	"bytes"
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

var entriesByLine = map[string]history.Entry{
	`{"seq":1,"request":{"type":"tick"}}`:                       {Seq: 1, Request: []byte(history.ClockTick)},
	`{"seq":2,"repeat":3,"by":"\"é\"\n","request":{"a": 3.0}}`:  {Seq: 2, Repeat: 3, Sender: history.Sender{By: "\"é\"\n"}, Request: []byte(`{"a": 3.0}`)},
	`{"seq":3,"request":{"a":1e999,"a":2}}`:                     {Seq: 3, Sender: history.Sender{Operator: true}, Request: []byte(`{"a":1e999,"a":2}`)},
	`{"seq":4,"packs":[{"name":"p"}],"revision":1,"hash":"ab"}`: {Seq: 4, Sender: history.Sender{Operator: true}, Packs: []byte(`[{"name":"p"}]`), Revision: 1, Hash: "ab"},
	`{"seq":5,"repeat":2,"by":"ada","operator":true,"unix_ms":7,"last_unix_ms":9,"request":{}}`: {
		Seq: 5, Repeat: 2, Sender: history.Sender{By: "ada", Operator: true}, UnixMS: 7, LastUnixMS: 9, Request: []byte(`{}`),
	},
}

func TestAnEntryIsALineThatKeepsItsRequestAsSent(t *testing.T) {
	for line, entry := range entriesByLine {
		assert.Equal(t, line+"\n", string(entry.AppendLine(nil)))
		parsed, err := history.ParseEntry([]byte(line))
		require.NoError(t, err)
		assert.Equal(t, entry, parsed)
	}
}

func TestALineThatIsNoEntryIsDamage(t *testing.T) {
	for _, line := range []string{"", "[]", `{"seq":1,"request":{"ty`, `{"seq":-1}`, `{"seq":"1"}`, `{"seq":1}{"seq":2}`} {
		_, err := history.ParseEntry([]byte(line))
		assert.ErrorContains(t, err, "the log is damaged", line)
	}
}

func FuzzParseEntry(f *testing.F) {
	for line := range entriesByLine {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		entry, err := history.ParseEntry(line)
		if err != nil {
			require.ErrorContains(t, err, "the log is damaged")
			return
		}
		if (entry.Request == nil) == (entry.Packs == nil) || bytes.Contains(line, []byte("\n")) {
			return // no server writes such an entry
		}
		entry.Hash = "" // a server writes only hex digits
		written := entry.AppendLine(nil)
		again, err := history.ParseEntry(written)
		require.NoError(t, err)
		assert.Equal(t, []any{entry.Seq, entry.By, entry.Request, entry.Packs}, []any{again.Seq, again.By, again.Request, again.Packs})
		assert.Equal(t, max(entry.Repeat, 1), max(again.Repeat, 1))
	})
}

func TestEntriesAreOneForEachSeqOfAnyRange(t *testing.T) {
	r := recordSample(t)
	tick := []byte(history.ClockTick)
	all := []history.Entry{
		{Seq: 1, Sender: history.Sender{By: "ada"}, Request: []byte(add)},
		{Seq: 2, Sender: history.Sender{By: "bob"}, Request: []byte(add)},
		{Seq: 3, Sender: history.Sender{By: "bob"}, Request: []byte(add)},
		{Seq: 4, Request: tick},
		{Seq: 5, Request: tick},
		{Seq: 6, Sender: history.Sender{Operator: true}, Packs: r.head().Packs.JSON},
		{Seq: 7, Sender: history.Sender{By: "ada"}, Request: []byte(add)},
		{Seq: 8, Sender: history.Sender{By: "ada"}, Request: []byte(add)},
	}
	for i := range all {
		all[i].Revision = engine.Revision
	}
	for _, endOfBatch := range []int{3, 5, 6, 8} {
		all[endOfBatch-1].Hash = r.states[endOfBatch].World.Hash()
	}
	for last := range r.head().Seq + 1 {
		for after := range last + 1 {
			got, err := r.entries(after, last)
			require.NoError(t, err)
			assert.Equal(t, all[after:last], append([]history.Entry{}, got...), "after %d, up to %d", after, last)
		}
	}
}

func TestEntriesStopInsideARepeatWhenCancelled(t *testing.T) {
	r := record(t)
	r.commit(r.play("", history.ClockTick, 100))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for _, err := range r.Entries(ctx, 0, 100) {
		cancel()
		errs = append(errs, err)
	}
	assert.Equal(t, []error{nil, context.Canceled}, errs)
}

func TestEntriesEndWhereABatchIsDamaged(t *testing.T) {
	for rest, want := range map[string]string{
		`{"seq":2,"req`:                      "the log is damaged",
		`{"seq":3,"request":{"type":"add"}}`: "the log is damaged: seq 2 is missing",
		``:                                   "seq 2",
	} {
		r := record(t)
		first := r.play("ada", add, 1)
		r.play("ada", add, 2)
		batch := r.batch(first)
		batch.Data = append(batch.Data, rest...)
		r.put(batch)

		got, err := r.entries(0, 3)
		assert.Len(t, got, 1, rest)
		assert.ErrorContains(t, err, want, rest)
		_, err = r.At(t.Context(), 3)
		assert.ErrorContains(t, err, want, rest)
		_, err = r.runAgain(nil)
		assert.ErrorContains(t, err, want, rest)
	}
}
