package release_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

const mainWorld = "/v1/worlds/main"

// A call is a line of calls.jsonl: a batch that was posted, or a reload.
type call struct {
	By, Body string
	Answer   json.RawMessage
	Reload   int // its seq
}

// A moment is a line of history.jsonl, which has one for each seq from 1.
type moment struct {
	Hash string
	Step json.RawMessage
}

func readRecords[T any](t *testing.T, file string) (records []T) {
	for _, line := range readLines(t, file) {
		records = append(records, servertest.Decode[T](t, line))
	}
	return records
}

// serve starts a server on a copy of the release's store.
func serve(t *testing.T, folder string) *servertest.Server {
	s := servertest.New(t)
	file := filepath.Join(s.Data, "worlds.db")
	unpack(t, folder+"/worlds.db.gz", file)

	// Receipts are dropped after a day, so they are made young again.
	db, err := sql.Open("sqlite", file)
	require.NoError(t, err)
	_, err = db.Exec(`UPDATE receipts SET made = $1`, time.Now().UnixMilli())
	require.NoError(t, err)
	require.NoError(t, db.Close())

	s.Start()
	return s
}

// isAtTheEnd requires that a world has the seq and the hash with which the recording ended.
func isAtTheEnd(t *testing.T, s *servertest.Server, world, folder string) {
	t.Helper()
	moments := readRecords[moment](t, folder+"/history.jsonl")
	want := fmt.Sprintf(`{"seq": %d, "results": [{"output": {"hash": %q}}]}`, len(moments), moments[len(moments)-1].Hash)
	stillSays(t, want, s.OK("POST "+world+"/requests", `{"type": "inspect"}`).Body, "the last state")
}

func TestEveryPastSeqHasItsResultsAndHash(t *testing.T) {
	forEach(t, "served", func(t *testing.T, folder string) {
		s := serve(t, folder)
		save := filepath.Join(t.TempDir(), "past.json")
		for i, recorded := range readRecords[moment](t, folder+"/history.jsonl") {
			seq := fmt.Sprint(i + 1)
			step := servertest.Decode[map[string]json.RawMessage](t, s.OK("GET "+mainWorld+"/history/"+seq, "").Body)
			delete(step, "request") // it may hold a number that is out of range
			outcome, err := json.Marshal(step)
			require.NoError(t, err)
			stillSays(t, string(recorded.Step), string(outcome), "seq "+seq)

			require.NoError(t, os.WriteFile(save, []byte(s.OK("GET "+mainWorld+"/state?at="+seq, "").Body), 0o600))
			inspected := testkit.Run(`{"type": "inspect"}`, "run --json --world "+save+" -").OK(t)
			require.Contains(t, inspected, recorded.Hash, "the hash at seq %s", seq)
		}
	})
}

func TestTheLogReplaysFromItsStart(t *testing.T) {
	forEach(t, "served", func(t *testing.T, folder string) {
		data := t.TempDir()
		unpack(t, folder+"/worlds.db.gz", filepath.Join(data, "worlds.db"))
		inputs := len(readLines(t, folder+"/history.jsonl"))
		assert.Regexp(t, fmt.Sprintf(`replayed %d inputs.* all \d\d+ recorded hashes match`, inputs), testkit.Run("", "replay --data "+data).OK(t))
	})
}

func TestOldTokensWorkAndRetriesGetTheirOldAnswers(t *testing.T) {
	forEach(t, "served", func(t *testing.T, folder string) {
		s := serve(t, folder)
		tokens := servertest.Decode[map[string]string](t, testkit.ReadFile(t, folder+"/tokens.json"))
		retried := map[string]bool{}
		for _, c := range readRecords[call](t, folder+"/calls.jsonl") {
			if strings.Contains(strings.ToLower(c.Body), "request_id") {
				stillSays(t, string(c.Answer), s.As(tokens[c.By], "POST "+mainWorld+"/requests", c.Body).Body, c.Body)
				retried[c.By] = true
			}
		}
		assert.Len(t, retried, len(tokens), "each token is tried")
		isAtTheEnd(t, s, mainWorld, folder)

		joined := s.As(tokens["bob"], "POST "+mainWorld+"/requests", `{"type": "join", "request_id": "new"}`)
		stillSays(t, `{"results": [{"type": "join", "ok": true}]}`, joined.Body, "a new request")
	})
}

// The log holds requests as the server rewrote them. This test sends them as their senders spelt them.
func TestTheSameCallsGetTheSameAnswers(t *testing.T) {
	forEach(t, "served", func(t *testing.T, folder string) {
		const fork = "/v1/worlds/fork"
		s := serve(t, folder)
		s.OK("POST /v1/worlds", `{"name": "fork", "from": {"world": "main", "seq": 0}}`)
		tokens := map[string]string{"operator": servertest.Operator, "ada": s.Token("fork", "ada"), "bob": s.Token("fork", "bob")}
		for _, c := range readRecords[call](t, folder+"/calls.jsonl") {
			if c.Reload != 0 {
				s.OK("PUT "+fork+"/packs", s.OK(fmt.Sprintf("GET %s/packs?at=%d", mainWorld, c.Reload), "").Body)
				continue
			}
			stillSays(t, string(c.Answer), s.As(tokens[c.By], "POST "+fork+"/requests", c.Body).Body, c.Body)
		}
		isAtTheEnd(t, s, fork, folder)
	})
}
