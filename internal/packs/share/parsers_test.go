package share

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

// These only parse. Nothing here runs git.
var addresses = map[string]address{
	"https://example.com/a.git":           {remoteGit, "https://example.com/a.git", true, ""},
	"https://example.com/@team/a@v1":      {remoteGit, "https://example.com/@team/a", true, "v1"},
	"ssh://git@example.com/a#next/big":    {remoteGit, "ssh://git@example.com/a", true, "next/big"},
	"git@example.com:mods/a.git":          {remoteGit, "git@example.com:mods/a.git", true, ""},
	"git@example.com:mods/a.git@ores@1.2": {remoteGit, "git@example.com:mods/a.git", true, "ores@1.2"},
	"file:///srv/a@b/c#v1":                {localGit, "file:///srv/a@b/c", true, "v1"},
	"../no@such/a.zip":                    {zipFile, "../no@such/a.zip", false, ""},
	"../none#v1":                          {localGit, "../none", false, "v1"},
	"./-none/":                            {folder, "./-none", false, ""},
}

func TestAddresses(t *testing.T) {
	for text, want := range addresses {
		got, err := parseAddress(text, t.TempDir(), ".")
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{
		"-x", "ext::x", "ftp://example.com/a", "ssh://-x/a", "git@-x:a", "https:///a", "https://me:secret@example.com/a",
		"https://example.com/a.zip", "file:///a#-x", "file:///a#b:c", "file:///a#b..c", "file:///a#*", "a\nb",
	} {
		_, err := parseAddress(text, t.TempDir(), ".")
		assert.Error(t, err, text)
	}
}

func TestAPackFromTheNetworkNamesOnlyTheNetwork(t *testing.T) {
	for text, named := range addresses {
		assert.Equal(t, named.kind == remoteGit, address{kind: remoteGit}.mayName(named) == nil, text)
	}
}

func FuzzAddress(f *testing.F) {
	for text := range addresses {
		f.Add(text)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		a, err := parseAddress(text, dir, ".")
		if err != nil {
			return
		}
		assert.False(t, strings.HasPrefix(a.place, "-") || strings.HasPrefix(a.ref, "-"), "%v looks like an option", a)
		if a.isURL && !strings.Contains(a.place, "#") {
			again, err := parseAddress(a.String(), dir, ".")
			require.NoError(t, err)
			assert.Equal(t, a, again)
		}
	})
}

// Each is a manifest, and the same once "x" has been added.
var edits = [][2]string{
	{"depends = []\n", "depends = [\"x\"]\n\n[sources]\nx = \"s\"\n"},
	{"\ufeff# Mine\r\ndepends = ['a'] # why\n", "\ufeff# Mine\r\ndepends = ['a', \"x\"] # why\n\r\n[sources]\r\nx = \"s\"\r\n"},
	{"depends = [\n\t'a', # one, ]\n]\nsources.a = 'u'\n", "depends = [\n\t'a', # one, ]\n\t\"x\",\n]\nsources.a = 'u'\nsources.x = \"s\"\n"},
	{"depends = [\n  'a' # one\n]\nsources = { a = 'u' }", "depends = [\n  'a', # one\n  \"x\"\n]\nsources = { a = 'u', x = \"s\" }"},
	{
		"depends = [\n]\n[ 'sources' ] # from\na = 'u' # a\n\n# Mine\n[settings]\ndepends = 1\n",
		"depends = [\n  \"x\",\n]\n[ 'sources' ] # from\na = 'u' # a\nx = \"s\"\n\n# Mine\n[settings]\ndepends = 1\n",
	},
	{"\xff\xfed\x00e\x00p\x00e\x00n\x00d\x00s\x00=\x00[\x00]\x00\r\x00", "\xff\xfe" + strings.Join(strings.Split("depends=[\"x\"]\r\r[sources]\rx = \"s\"\r", ""), "\x00") + "\x00"},
}

func TestEditsKeepTheRestOfTheFile(t *testing.T) {
	for _, edit := range edits {
		d := newDocument([]byte(edit[0]))
		d.addDependency("x", "s")
		assert.Equal(t, edit[1], string(d.bytes()))
		d.removeDependency("x")
		assert.Equal(t, edit[0], string(d.bytes()))
	}
	d := newDocument([]byte("#:schema s\n# Mine\n[settings]\na = 1"))
	d.addDependency("x", "s")
	assert.Equal(t, "#:schema s\ndepends = [\"x\"]\n# Mine\n[settings]\na = 1\n\n[sources]\nx = \"s\"\n", string(d.bytes()))
	d = newDocument([]byte("depends = ['x > 1', 'a', 'x < 2']\n[sources]\nx = 'u' # why\n"))
	d.removeDependency("x")
	assert.Equal(t, "depends = ['a']\n# why\n", string(d.bytes()))
}

func FuzzEditManifest(f *testing.F) {
	for _, edit := range edits {
		f.Add([]byte(edit[0]))
		f.Add([]byte(edit[1]))
	}
	read := func(data []byte) (*loader.Source, error) {
		source, problems := loader.Read(archive.Files{loader.ManifestFile: data}.FS(), "p", "p")
		if problems.HasErrors() {
			return nil, problems
		}
		return source, nil
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before, err := read(data)
		if err != nil {
			return
		}
		d := newDocument(data)
		require.Equal(t, string(data), string(d.bytes()))
		d.addDependency("x", `a"\b`)
		added, err := read(d.bytes())
		require.NoError(t, err, "%q", d.bytes())
		assert.Contains(t, added.Needs(), "x")
		assert.Equal(t, `a"\b`, added.Origins["x"].Address)

		d.removeDependency("x")
		removed, err := read(d.bytes())
		require.NoError(t, err, "%q", d.bytes())
		assert.True(t, slices.Equal(slices.DeleteFunc(before.Needs(), func(name string) bool { return name == "x" }), removed.Needs()))
		delete(before.Origins, "x")
		assert.Len(t, removed.Origins, len(before.Origins))
	})
}
