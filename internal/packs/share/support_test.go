package share_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

type files = testkit.Files

func run(commandLine string) testkit.Outcome { return testkit.Run("", commandLine) }

func item(id string) string { return "[" + id + "]\nkind = \"material\"\n" }

// pack returns the files of a pack in a folder, with one item that is named after it.
func pack(dir, manifest string) files {
	return files{dir + "/pack.toml": manifest, dir + "/items/main.toml": item(filepath.Base(dir) + "_item")}
}

// enter starts in a folder that has the pack "game".
func enter(t *testing.T) {
	t.Helper()
	testkit.Enter(t, pack("game", "depends = [\"base\"]\n"))
}

// publish commits the folder NAME, with some more files, to the bare repository NAME.git, and returns the commit.
func publish(t *testing.T, name string, more files, tags ...string) string {
	t.Helper()
	testkit.Write(t, more)
	if _, err := os.Stat(name + ".git"); err != nil {
		testkit.Git(t, "init", "--template=", name)
		testkit.Git(t, "init", "--template=", "--bare", name+".git")
	}
	testkit.Git(t, "-C", name, "add", "--all")
	testkit.Git(t, "-C", name, "commit", "-m", "Change")
	for _, tag := range tags {
		testkit.Git(t, "-C", name, "tag", "-a", "-m", tag, tag)
	}
	testkit.Git(t, "-C", name, "push", "--tags", "../"+filepath.Base(name)+".git", "HEAD")
	return strings.TrimSpace(testkit.Git(t, "-C", name, "rev-parse", "HEAD"))
}

func fileURL(t *testing.T, path string) string {
	t.Helper()
	full, err := filepath.Abs(path)
	require.NoError(t, err)
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(full), "/")
}

// needing returns a manifest that depends on one pack from a source.
func needing(name, source string) string {
	return "version = \"1.0\"\ndepends = [\"" + name + "\"]\n[sources]\n" + name + " = '" + source + "'\n"
}

// snapshot returns all that is in a folder, with empty folders and hidden files.
func snapshot(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		found[filepath.ToSlash(path)] = "(no regular file)"
		if err == nil && entry.Type().IsRegular() {
			found[filepath.ToSlash(path)] = testkit.ReadFile(t, path)
		}
		return err
	}))
	return found
}

// refused asserts that a command fails for a reason, and leaves "game" as it was.
func refused(t *testing.T, commandLine string, reasons ...string) {
	t.Helper()
	before := snapshot(t, "game")
	run(commandLine+" --to game").Refused(t, append(reasons, "nothing was changed")...)
	assert.Equal(t, before, snapshot(t, "game"))
}

// writeZip writes a zip of some files, to which more may add.
func writeZip(t *testing.T, name string, contents files, more ...func(*zip.Writer)) {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		entry, err := w.Create(path)
		require.NoError(t, err)
		_, err = entry.Write([]byte(contents[path]))
		require.NoError(t, err)
	}
	for _, add := range more {
		add(w)
	}
	require.NoError(t, w.Close())
	testkit.Write(t, files{name: data.String()})
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skip("this system makes no symbolic links:", err)
	}
}

// saveOf returns the save of a short game, which holds the packs' text and fingerprint.
func saveOf(t *testing.T, pack string) string {
	t.Helper()
	save := filepath.Join(t.TempDir(), "save.json")
	testkit.Run(`{"type": "join", "actor": "ada"}`, "run - --pack "+pack+" --save "+save).OK(t)
	return testkit.ReadFile(t, save)
}
