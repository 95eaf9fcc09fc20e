package share_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	public "github.com/sandboxctl/sandboxctl/pack"
)

func TestZipsAsPeopleMakeThem(t *testing.T) {
	enter(t)
	for name, contents := range map[string]files{
		"ores.zip":    {"items/a.toml": item("tin")},
		"main.zip":    {"ores-main/": "", "ores-main/pack.toml": "name = 'ores'", "ores-main/items/a.toml": item("tin"), "ores-main/.gitignore": ""},
		"mac.zip":     {"ores/items/a.toml": item("tin"), "__MACOSX/ores/items/._a.toml": "\x00", ".DS_Store": "\x00"},
		"windows.ZIP": {`ores\`: "", `ores\items\a.toml`: item("tin")},
		"dots.zip":    {"./": "", "./pack.toml": "name = 'ores'", "./items/a.toml": item("tin")},
	} {
		writeZip(t, name, contents)
		assert.Regexp(t, `^ok: 1 item.* in ores\n$`, run("check "+name).OK(t), name)
		run("add --to game " + name).OK(t)
		assert.Equal(t, item("tin"), testkit.ReadFile(t, "game/deps/ores/items/a.toml"))
		run("remove ores --to game").OK(t)
	}
	writeZip(t, "bad.zip", files{"bad/items/a.toml": "[tin]\nkind = 'metal'"})
	run("run --pack bad.zip -").Refused(t, filepath.FromSlash("bad.zip/items/a.toml:2"))
}

func TestHostileZipsAreRefused(t *testing.T) {
	enter(t)
	raw := func(header zip.FileHeader, mode fs.FileMode, data string) func(*zip.Writer) {
		return func(w *zip.Writer) {
			header.CompressedSize64 = uint64(len(data))
			header.SetMode(mode)
			entry, err := w.CreateRaw(&header)
			require.NoError(t, err)
			_, err = entry.Write([]byte(data))
			require.NoError(t, err)
		}
	}
	named := func(name string) func(*zip.Writer) { return raw(zip.FileHeader{Name: name}, 0o644, "") }
	for _, c := range []struct {
		reason string
		add    func(*zip.Writer)
	}{
		{"leads outside", named("../evil.toml")},
		{"leads outside", named(`items\..\..\evil.toml`)},
		{"leads outside", named("/evil.toml")},
		{"leads outside", named(`C:\evil.toml`)},
		{"leads outside", named("__MACOSX/../../evil")},
		{"differ only by case", named("Pack.toml")},
		{"differ only by case", named("ITEMS/b.toml")},
		{"twice", named("pack.toml")},
		{"twice", named("pack.toml/inner")},
		{"control characters", named("items/\x1b[2J.toml")},
		{"longer than 512 bytes", named(strings.Repeat("a/", 300) + "a")},
		{"symbolic link", raw(zip.FileHeader{Name: "lib"}, fs.ModeSymlink, "")},
		{"more than 128 MiB", raw(zip.FileHeader{Name: "big", UncompressedSize64: 1 << 63}, 0o644, "")},
		{"not what its header says", raw(zip.FileHeader{Name: "liar", UncompressedSize64: 1}, 0o644, "more than one byte")},
		{"password", raw(zip.FileHeader{Name: "secret", Flags: 1}, 0o644, "")},
		{"more than 10000 files", func(w *zip.Writer) {
			for i := range archive.MaxFiles {
				named(fmt.Sprint(i))(w)
			}
		}},
	} {
		writeZip(t, "bad.zip", files{"pack.toml": "", "items/a.toml": item("tin")}, c.add)
		refused(t, "add bad.zip", "bad.zip", c.reason)
		run("check bad.zip").Refused(t, "bad.zip", c.reason)
	}
	require.NoError(t, os.Truncate("bad.zip", 100))
	refused(t, "add bad.zip", "cut short")
	require.NoError(t, os.Truncate("bad.zip", archive.MaxPackedBytes+1))
	refused(t, "add bad.zip", "larger than 64 MiB")
}

func TestRepositoriesAndFoldersHaveTheSameRules(t *testing.T) {
	enter(t)
	publish(t, "ores", pack("ores", ""))
	symlink(t, "../game/pack.toml", "ores/notes.txt")
	publish(t, "ores", nil)
	refused(t, "add ores.git", "notes.txt", "symbolic link")
	refused(t, "add ores", "notes.txt", "symbolic link")
	run("bundle ores --output ores.zip").Refused(t, "notes.txt", "symbolic link")

	require.NoError(t, os.Remove("ores/notes.txt"))
	testkit.Write(t, files{"ores/big.txt": strings.Repeat("\x00", 1<<20)})
	publish(t, "ores", nil)
	blob := strings.TrimSpace(testkit.Git(t, "-C", "ores", "rev-parse", "HEAD:big.txt"))
	args := []string{"-C", "ores", "update-index", "--add"}
	for i := range archive.MaxBytes >> 20 {
		args = append(args, "--cacheinfo", fmt.Sprintf("100644,%s,%d.txt", blob, i))
	}
	testkit.Git(t, args...)
	testkit.Git(t, "-C", "ores", "commit", "-m", "Grow")
	refused(t, "add ores@main", "more than 128 MiB")

	require.NoError(t, os.Truncate("ores/big.txt", archive.MaxBytes+1))
	refused(t, "add ores", "more than 128 MiB")
	symlink(t, "../ores", "game/deps")
	refused(t, "fetch", "not a file or a link")
}

// enterModpack starts with "game", which has a member with a test, a pinned dependency, and another beside it.
func enterModpack(t *testing.T) {
	t.Helper()
	testkit.Enter(t, pack("game", "name = 'game'\ndepends = ['base', 'part', 'near']\n"))
	testkit.Write(t, pack("game/packs/part", "depends = ['ores']"))
	testkit.Write(t, files{"game/packs/part/tests/a.jsonl": `{"type": "join", "actor": "ada"}`})
	testkit.Write(t, pack("near", "depends = ['base']"))
	testkit.Write(t, pack("far/ores", needing("core", "../core")))
	testkit.Write(t, pack("far/core", ""))
	run("add far/ores --to game").OK(t)
}

func TestABundleIsTheSameEveryTime(t *testing.T) {
	enterModpack(t)
	assert.Contains(t, run("bundle game --output first.zip").OK(t), "holds core, near, ores, part, game")
	first := testkit.ReadFile(t, "first.zip")

	require.NoError(t, os.Rename("game", "renamed"))
	t.Chdir("renamed")
	require.NoError(t, os.Chmod("items/main.toml", 0o755))
	require.NoError(t, os.Chtimes("pack.toml", time.Unix(1e9, 0), time.Unix(1e9, 0)))
	testkit.Write(t, files{".git/HEAD": "", "items/main.toml~": ""})
	for _, commandLine := range []string{"bundle . --output in.zip", "bundle --output in.zip", "bundle ../first.zip --output in.zip"} {
		run(commandLine).OK(t)
		assert.Equal(t, first, testkit.ReadFile(t, "in.zip"), commandLine)
	}

	run("bundle . --output pack.toml").Refused(t, "FILE.zip")
	run("bundle base --output in.zip").Refused(t, "built in")
	testkit.Write(t, files{"items/bad.toml": "["})
	run("bundle . --output in.zip").Refused(t, "bad.toml:1")
	assert.Equal(t, first, testkit.ReadFile(t, "in.zip"))
}

func TestABundleIsItsFolder(t *testing.T) {
	enterModpack(t)
	want := saveOf(t, "game")
	assert.Contains(t, run("test game").OK(t), "1 passed")
	run("bundle game --output game.zip").OK(t)
	bundle := testkit.ReadFile(t, "game.zip")

	testkit.Enter(t, files{"other name.zip": bundle, "b.zip": bundle, "mine/pack.toml": ""})
	assert.Equal(t, want, saveOf(t, "b.zip"))
	assert.Contains(t, run("test b.zip").OK(t), "1 passed")
	assert.Regexp(t, "^ok: ", run("check b.zip").OK(t))
	packs, err := public.Load(public.Dir("other name.zip"))
	require.NoError(t, err)
	assert.Equal(t, []string{"base", "core", "near", "ores", "part", "game"}, packs.Names())

	assert.Contains(t, run("add b.zip --to mine").OK(t), "added core 0 from inside game")
	added := snapshot(t, "mine")
	require.NoError(t, os.RemoveAll("mine/deps"))
	run("fetch --to mine").OK(t)
	assert.Equal(t, "nothing to change\n", run("update core --to mine").OK(t))
	assert.Equal(t, added, snapshot(t, "mine"))

	unzipped, err := archive.OpenZip("b.zip")
	require.NoError(t, err)
	require.NoError(t, unzipped.WriteFolder("out"))
	assert.Equal(t, want, saveOf(t, "out/game"))
	assert.Equal(t, "nothing to change\n", run("fetch --to out/game").OK(t))

	unzipped["game/deps/core/items/main.toml"] = []byte(item("gold"))
	tampered, err := unzipped.Zip()
	require.NoError(t, err)
	testkit.Enter(t, files{"b.zip": string(tampered), "game/pack.toml": "name = 'mine'"})
	run("run --pack b.zip -").Refused(t, `"core"`, "items/main.toml was changed", "get the bundle again")
	refused(t, "add b.zip", `"core"`, "items/main.toml was changed")
}

func TestABundleKeepsTheNameOfAPackWithoutAManifest(t *testing.T) {
	testkit.Enter(t, files{"mobs/items/a.toml": item("tin")})
	run("bundle mobs --output x.zip").OK(t)
	assert.Equal(t, saveOf(t, "mobs"), saveOf(t, "x.zip"))
}
