package history_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

const failingMigration = `sandbox.migrate("2", function() error("no way back") end)`

func TestAReplayRefusesWhatCannotComeNext(t *testing.T) {
	r := record(t)
	for want, entry := range map[string]history.Entry{
		"seq 2 follows 0":                   {Seq: 2, Request: []byte(add)},
		"seq 0 follows 0":                   {Request: []byte(add)},
		"the packs of seq 1 no longer load": {Seq: 1, Packs: []byte(`[]`)},
		"no way back":                       {Seq: 1, Packs: loadPacks(t, "2", failingMigration).JSON},
	} {
		replay := history.Replay{State: r.head(), Library: r.Library}
		assert.ErrorContains(t, replay.Apply(entry, func(engine.Result) { t.Error("it gave a result") }), want)
	}
}

func TestAReplayRejectsARequestThatItsRulesDoNotKnow(t *testing.T) {
	r := record(t)
	replay := history.Replay{State: r.head(), Library: r.Library}
	var accepted []bool
	for i, request := range []string{add, `{"type":"gone"}`, `{"type":"gone"}`, add} {
		entry := history.Entry{Seq: uint64(i + 1), Request: []byte(request)}
		require.NoError(t, replay.Apply(entry, func(result engine.Result) { accepted = append(accepted, result.OK()) }))
	}
	assert.Equal(t, []bool{true, false, false, true}, accepted)
	assert.Equal(t, engine.Number(2), total(replay.State))
}

func TestRunAgainChecksEveryHash(t *testing.T) {
	r := recordSample(t)
	rerun, err := r.runAgain(nil)
	require.NoError(t, err)
	assert.Equal(t, 4, rerun.Hashes)
	assert.Equal(t, r.head().World.Hash(), rerun.Recorded.World.Hash())
	assert.Nil(t, rerun.First)
}

func TestRunAgainUnderOtherPacksFindsTheFirstDifference(t *testing.T) {
	r := recordSample(t)
	rerun, err := r.runAgain(r.states[0].Packs) // as if there had been no upgrade
	require.NoError(t, err)
	assert.Equal(t, engine.Number(320), total(rerun.Recorded))
	assert.Equal(t, engine.Number(5), total(rerun.Other))
	assert.Equal(t, 2, rerun.Differing)
	require.NotNil(t, rerun.First)
	assert.EqualValues(t, 7, rerun.First.Seq)
	assert.Equal(t, engine.Number(310), rerun.First.Recorded[0].Output)
	assert.Equal(t, engine.Number(4), rerun.First.Other[0].Output)

	_, err = r.runAgain(loadPacks(t, "2", failingMigration))
	assert.ErrorContains(t, err, "no way back")
}

func TestRunAgainComparesRejectionsByCodeAlone(t *testing.T) {
	refusing := func(arguments string) *history.Packs {
		return loadPacks(t, "1", `sandbox.request("add", function(ctx) ctx.refuse(`+arguments+`) end)`)
	}
	r := record(t)
	r.commit(r.reload(refusing(`"no", "closed"`)), r.play("ada", add, 1))
	for arguments, differing := range map[string]int{`"not today", "closed"`: 0, `"no", "full"`: 1} {
		rerun, err := r.runAgain(refusing(arguments))
		require.NoError(t, err)
		assert.Equal(t, differing, rerun.Differing, arguments)
	}
}

func TestASavedStateIsReadBackAtSeqZero(t *testing.T) {
	r := recordSample(t)
	var saved strings.Builder
	require.NoError(t, r.head().Save(&saved))
	got, err := r.Library.ReadSave(saved.String())
	require.NoError(t, err)
	assert.Zero(t, got.Seq)
	assert.Equal(t, r.head().World.Hash(), got.World.Hash())
	assert.Equal(t, r.head().Packs.Digest, got.Packs.Digest)
}

func TestALibraryLoadsEqualSourcesOnce(t *testing.T) {
	var library history.Library
	load := func(step int) *history.Packs {
		packs, err := library.Load(source("1", adding(step)))
		require.NoError(t, err)
		return packs
	}
	one := load(1)
	two := load(2)
	assert.Same(t, one, load(1))
	assert.NotEqual(t, one.Digest, two.Digest)

	_, err := library.Load(source("1", "\nnot Lua"))
	assert.ErrorContains(t, err, "scripts/main.lua:2")
	assert.ElementsMatch(t, []*history.Packs{one, two}, library.All())
}
