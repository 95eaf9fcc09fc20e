package launch_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// open returns the packs in load order, and the world's width.
func open(t *testing.T, packs, world string) (string, int) {
	t.Helper()
	s, problems, err := launch.Open(launch.Options{Packs: strings.Fields(packs), World: world})
	require.NoError(t, err)
	require.False(t, problems.HasErrors(), problems)
	var names []string
	for _, source := range s.Packs.Sources {
		names = append(names, source.Name)
	}
	return strings.Join(names, " "), s.World.Width()
}

func TestWhatOpensByDefault(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"a/world.toml": "width = 3\nheight = 1", "b/world.toml": "width = 4\nheight = 1", "given.toml": "width = 5\nheight = 1",
		"c/pack.toml": "", "mod/pack.toml": "depends = ['base']",
	})
	names, builtInWidth := open(t, "", "")
	assert.Equal(t, "base", names)
	testkit.Write(t, testkit.Files{"content/pack.toml": "name = 'local'"})
	testkit.Run("", "run --pack a --save a.sav -").OK(t)
	for _, c := range []struct {
		packs, world, want string
		width              int
	}{
		{"", "", "local", 64},
		{"base", "", "base", builtInWidth},
		{"mod", "", "base mod", builtInWidth},
		{"c", "", "c", 64},
		{"c b a", "", "a b c", 4},
		{"a base", "", "a base", 3},
		{"a", "given.toml", "a", 5},
		{"", "a.sav", "a", 3},
		{"b", "a.sav", "b", 3},
	} {
		names, width := open(t, c.packs, c.world)
		assert.Equal(t, c.want, names, c)
		assert.Equal(t, c.width, width, c)
	}
}

func TestAnOversizedWorldIsRefusedUnread(t *testing.T) {
	testkit.Enter(t, testkit.Files{"big.toml": ""})
	require.NoError(t, os.Truncate("big.toml", 16<<20+1))
	_, _, err := launch.Open(launch.Options{World: "big.toml"})
	assert.EqualError(t, err, "big.toml: is larger than the limit of 16 MiB")
}

func TestASaveWarnsOfPacksThatAreLeftOutOrEdited(t *testing.T) {
	testkit.Enter(t, testkit.Files{"a/pack.toml": "", "mods/b/pack.toml": "", "c/pack.toml": "", "b/pack.toml": "name = 'other'"})
	testkit.Run("", "run --pack a --pack mods/b --pack c --save s.json -").OK(t)
	warnings := func(flags string) string { return testkit.Run("", "stats s.json "+flags).Stderr }
	assert.Equal(t, "s.json: warning: the packs named replace all of the save's, which leaves out: b, c\n", warnings("--pack a"))
	assert.Empty(t, warnings("--pack-path mods"))

	testkit.Write(t, testkit.Files{"a/tests/new.jsonl": "", "mods/b/scripts/new.lua": ""})
	assert.Empty(t, warnings(""))
	assert.Contains(t, warnings("--pack-path mods"), `its own copy of the pack "b" is used, which differs from the folder "mods`)
	testkit.Write(t, testkit.Files{"a/pack.toml": "version = '2'"})
	assert.Contains(t, warnings(""), `which differs from the folder "a"`)
	assert.Empty(t, warnings("--pack a --pack mods/b --pack c"))
}
