package loader_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/conformance"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

func seed(f *testing.F, fsys fs.FS, name string) string {
	text, err := fs.ReadFile(fsys, name)
	require.NoError(f, err)
	return string(text)
}

// decoded returns text as it would be read from a file.
func decoded(t *testing.T, text string) string {
	text, err := textfile.Decode([]byte(text))
	if err != nil {
		t.Skip()
	}
	return text
}

func requirePlaced(t *testing.T, problems diag.Problems) {
	for _, problem := range problems {
		require.True(t, problem.Pos.File != "" && problem.Pos.Line > 0, "%v", problem)
	}
}

// FuzzBuild checks that any one file gives either rules or an error with its place.
func FuzzBuild(f *testing.F) {
	names := []string{"items/a.toml", "recipes/r.toml", "mobs/m.toml", "effects/e.toml", "pack.toml"}
	for i, sound := range []string{"items/food.toml", "recipes/tools.toml", "mobs/hostile.toml", "effects/boosts.toml", "pack.toml"} {
		f.Add(uint8(i), seed(f, conformance.Pack(), sound))
		f.Add(uint8(i), seed(f, os.DirFS("testdata/mistakes"), names[i]))
	}
	f.Fuzz(func(t *testing.T, file uint8, text string) {
		source, problems := loader.FromFiles("a", map[string]string{names[int(file)%len(names)]: decoded(t, text)})
		set, more := loader.Build([]*loader.Source{source}, nil)
		problems = append(problems, more...)
		requirePlaced(t, problems)
		require.True(t, set.Rules != nil || problems.HasErrors())
	})
}

// FuzzParseWorld checks that any text gives either an error with its place or a world that can be saved.
func FuzzParseWorld(f *testing.F) {
	f.Add(seed(f, conformance.Files(), "yard.toml"))
	f.Add(seed(f, os.DirFS("testdata/mistakes"), "world.toml"))
	f.Add("width = 4\nheight = 4\nmobs = [{ mob = 'zombie', at = [1.5, 2] }]\nsettings.strict_movement = true")
	source, _ := loader.Read(conformance.Pack(), "pack", "pack")
	set, problems := loader.Build([]*loader.Source{source}, nil)
	require.Empty(f, problems)
	f.Fuzz(func(t *testing.T, text string) {
		world, problems := set.ParseWorld("w.toml", decoded(t, text), engine.Optional[uint64]{})
		requirePlaced(t, problems)
		if problems.HasErrors() {
			return
		}
		saved, err := world.MarshalJSON()
		require.NoError(t, err)
		loaded, err := engine.LoadWorld(set.Rules, saved)
		require.NoError(t, err)
		require.Equal(t, world.Hash(), loaded.Hash())
	})
}
