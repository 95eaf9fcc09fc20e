package lockfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
)

var sample = string(lockfile.Lock{
	"ores": lockfile.Pin{Version: "1", Source: `a"\b`, Commit: strings.Repeat("a", 40)}.Holding(archive.Files{"pack.toml": []byte("a\r\n")}),
}.Text())

// Lock files that are committed must hold for ever. The sum is that of sha256sum's line for the file with LF.
func TestTheHashNeverChanges(t *testing.T) {
	assert.Contains(t, sample, `hash = "sha256:beaeab094a1c0fc028e5e9c88d867c74e190c2cdbe3f6753a6a413588b45a070"`)
}

func TestMistakesHaveALineAndARemedy(t *testing.T) {
	for message, edit := range map[string][2]string{
		"pack.lock:2: the format is 2":                     {"format = 1", "format = 2"},
		`pack.lock:4: "../x" cannot be the name`:           {"packs.ores", `packs."../x"`},
		"pack.lock:7: commit must be 40":                   {`commit = "`, `commit = "--`},
		`pack.lock:8: unknown key "hsah" (did you mean "h`: {"hash =", "hsah ="},
		"pack.lock:5: ":                                    {"version", "<<<<<<< HEAD\nversion"},
	} {
		lock, problems := lockfile.Parse(lockfile.Name, strings.Replace(sample, edit[0], edit[1], 1))
		assert.Nil(t, lock)
		assert.ErrorContains(t, problems, message)
		assert.ErrorContains(t, problems, "sandboxctl fetch")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		lock, problems := lockfile.Parse(lockfile.Name, text)
		if problems != nil {
			return
		}
		again, problems := lockfile.Parse(lockfile.Name, string(lock.Text()))
		require.Empty(t, problems)
		assert.Equal(t, lock.Text(), again.Text())
	})
}
