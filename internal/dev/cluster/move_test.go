//go:build linux

package cluster

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

// sample returns the hash of a world at some seqs, from saves that a server replays to.
func sample(t *testing.T, s *servertest.Server, world string, seqs []uint64) (hashes []string) {
	library := &history.Library{}
	for _, seq := range seqs {
		state, err := library.ReadSave(s.OK(fmt.Sprintf("GET /v1/worlds/%s/state?at=%d", world, seq), "").Body)
		require.NoError(t, err)
		hashes = append(hashes, state.World.Hash())
	}
	return hashes
}

func TestAWorldMovesToPostgreSQLAndBackWithItsHistoryAndTokens(t *testing.T) {
	c, pack := newCluster(t).start(2, 1), t.TempDir()
	require.NoError(t, os.CopyFS(pack, os.DirFS("testdata/ledger")))
	alone := servertest.Start(t, "--pack", pack, "--world", pack+"/world.toml")
	alone.OK("POST /v1/worlds/main/requests", `{"type": "join", "actor": "ada"}`)
	token, revoked := alone.Token("main", "ada"), alone.Token("main", "bob")
	alone.OK("DELETE /v1/worlds/main/tokens/bob", "")
	first := alone.As(token, "POST /v1/worlds/main/requests", note("first")).Body

	random, seqs := rand.New(rand.NewPCG(*seed, 0)), []uint64{0}
	play := func(s *servertest.Server, world string) {
		for range 4 {
			body := fmt.Sprintf(`%s{"type": "tick", "repeat": %d}`, note(fmt.Sprint(random.Uint64())), 1+random.IntN(4000))
			seq := servertest.Decode[struct{ Seq uint64 }](t, s.OK("POST /v1/worlds/"+world+"/requests", body).Body).Seq
			seqs = append(seqs, random.Uint64N(seq), seq)
		}
	}
	play(alone, "main")
	script := pack + "/scripts/ledger.lua"
	testkit.Write(t, testkit.Files{script: strings.Replace(testkit.ReadFile(t, script), "+ 1", "+ 10", 1)})
	alone.OK("PUT /v1/worlds/main/packs", "")
	play(alone, "main")
	want := sample(t, alone, "main", seqs)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(want))), len(want), "the states differ")
	check := func(s *servertest.Server, world string) {
		assert.Equal(t, want, sample(t, s, world, seqs))
		assert.Equal(t, first, s.As(token, "POST /v1/worlds/"+world+"/requests", note("first")).Body, "a retry gets its first answer")
		assert.Equal(t, 401, s.As(revoked, "GET /v1/worlds/"+world+"/view", "").Status)
	}

	there := "move main --from " + alone.Data + " --to " + c.store
	testkit.Run("", there).Refused(t, "stop it first")
	alone.Stop()
	testkit.Run("", there).Refused(t, `has a world "main" already`)
	assert.NotContains(t, testkit.Run("", there+" --as moved").OK(t), "tester:")
	testkit.Run("", there).Refused(t, `there is no world "main"`)
	check(c.nodes[0].Server, "moved")
	play(c.nodes[1].Server, "moved")
	want = sample(t, c.nodes[1].Server, "moved", seqs)

	testkit.Run("", "move moved --as main --from "+c.store+" --to "+alone.Data).OK(t)
	for _, n := range c.nodes {
		assert.Equal(t, 404, c.ask(n, servertest.Operator, "GET /v1/worlds/moved", "").Status)
	}
	testkit.Run("", "replay --data "+alone.Data).OK(t)
	alone.Start()
	check(alone, "main")
}

func TestAWorldIsCopiedAndMovedOutFromUnderLoad(t *testing.T) {
	c := newCluster(t, shortLease).start(3, 1)
	l, copied, moved := c.newLoad(), t.TempDir(), t.TempDir()
	l.run(8, *seed)
	testkit.Run("", "move main --copy --from "+c.store+" --to "+copied).OK(t)
	require.Less(t, l.untilServed(c.nodes, patience), patience)
	assert.Empty(t, l.checkSoFar())
	testkit.Run("", "move main --as again --copy --from "+c.store+" --to "+copied).Refused(t, "stays where it was", `good for the world "main" there already`)
	require.Less(t, l.untilServed(c.nodes, patience), patience)

	testkit.Run("", "move main --from "+c.store+" --to "+moved).OK(t)
	l.halt()
	l.refusals = nil // the world has gone
	c.nodes = []*node{{Server: servertest.Start(t, "--data", moved)}}
	assert.Empty(t, l.check())
}
