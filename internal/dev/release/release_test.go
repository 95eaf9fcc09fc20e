// Package release_test holds the program to what each release wrote and answered. See testdata/README.md.
package release_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// forEach runs a parallel subtest on each release's folders that match a pattern.
func forEach(t *testing.T, pattern string, test func(t *testing.T, folder string)) {
	t.Parallel()
	folders, err := filepath.Glob("testdata/[0-9]*/" + pattern)
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		t.Run(strings.TrimPrefix(filepath.ToSlash(folder), "testdata/"), func(t *testing.T) {
			t.Parallel()
			test(t, folder)
		})
	}
}

// unpack writes what a gzip file holds to another file.
func unpack(t *testing.T, packed, target string) {
	t.Helper()
	reader, err := gzip.NewReader(strings.NewReader(testkit.ReadFile(t, packed)))
	require.NoError(t, err)
	data, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(target, data, 0o600))
}

func readLines(t *testing.T, file string) []string {
	t.Helper()
	lines := slices.Collect(strings.Lines(testkit.ReadFile(t, file)))
	require.NotEmpty(t, lines, file)
	return lines
}

// stillSays requires that an answer has all that the recorded one has. It may have gained fields.
func stillSays(t *testing.T, recorded, got, about string) {
	t.Helper()
	if mismatch := expect.Within(testkit.Object(t, recorded), testkit.Object(t, got)); mismatch != nil {
		require.Failf(t, mismatch.String(), "%s\nthe release: %s\nnow: %s", about, recorded, got)
	}
}

func TestPacksPassTheirTests(t *testing.T) {
	forEach(t, "packs/*", func(t *testing.T, pack string) {
		assert.Regexp(t, `[1-9]\d* passed, 0 failed`, testkit.Run("", "test "+pack).OK(t))
	})
}

func TestSavesOpenWholeAndPlayOn(t *testing.T) {
	forEach(t, "saves/*", func(t *testing.T, folder string) {
		save := filepath.Join(t.TempDir(), "save.json")
		unpack(t, folder+"/save.json.gz", save)
		released := testkit.ReadFile(t, save)

		again := filepath.Join(t.TempDir(), "again.json")
		resaved := testkit.Run("", "run --world "+save+" --save "+again+" -")
		resaved.OK(t)
		assert.NotContains(t, resaved.Stderr, "warning")
		assert.True(t, released == testkit.ReadFile(t, again), "saving it again gave other bytes")

		// The first and the last result hold the world's hash.
		testkit.Run("", "run --json --save "+save+" "+folder+"/more.jsonl").Prints(t, readLines(t, folder+"/results.jsonl")...)
	})
}
