package share_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/share"
)

func TestAddFollowsSourcesAndRemoveDropsThem(t *testing.T) {
	enter(t)
	before := snapshot(t, "game")
	commits := []string{
		publish(t, "core", pack("core", `version = "3.0"`)),
		publish(t, "ores", pack("ores", needing("core", "../core.git"))),
		publish(t, "tools", pack("tools", needing("ores", fileURL(t, "ores.git")))),
	}
	assert.Contains(t, run("add tools.git --to game").OK(t), "added core 3.0 from ")
	assert.Equal(t, "depends = [\"base\", \"tools\"]\n\n[sources]\ntools = \"../tools.git\"\n", testkit.ReadFile(t, "game/pack.toml"))
	for _, commit := range commits {
		assert.Contains(t, testkit.ReadFile(t, "game/pack.lock"), commit)
	}
	assert.Regexp(t, `^ok: .* in base, core, ores, tools, game\n$`, run("check game").OK(t))
	assert.NotContains(t, run("test game").OK(t), "ores", "dependencies are not members")

	refused(t, "remove core", `does not list "core"`)
	refused(t, "remove tols", `did you mean "tools"`)
	run("add ores.git --to game").OK(t)
	assert.Equal(t, "kept ores 1.0, which another pack needs\n", run("remove ores --to game").OK(t))
	assert.Equal(t, "removed core 3.0\nremoved ores 1.0\nremoved tools 1.0\n", run("remove tools --to game").OK(t))
	assert.Equal(t, before, snapshot(t, "game"))
}

func TestRefs(t *testing.T) {
	enter(t)
	first := publish(t, "ores", pack("ores", `version = "1.0"`), "v1")
	publish(t, "ores", pack("ores", `version = "2.0"`))
	testkit.Git(t, "-C", "ores", "checkout", "-b", "next/big")
	publish(t, "ores", pack("ores", `version = "3.0"`))
	url := fileURL(t, "ores.git")
	for source, version := range map[string]string{
		url: "2.0", url + "@v1": "1.0", url + "#next/big": "3.0", "ores.git@" + first: "1.0", "ores.git#" + first[:8]: "1.0", "ores@main": "2.0",
	} {
		assert.Contains(t, run("add --to game "+source).OK(t), "added ores "+version, source)
		run("remove ores --to game").OK(t)
	}
	refused(t, "add ores.git@v9", `no tag, branch or commit "v9"`)

	run("add ores.git@v1 --to game").OK(t)
	assert.Contains(t, run("add ores.git@main --to game").OK(t), "updated ores 1.0 to 2.0")
	testkit.Git(t, "-C", "ores.git", "symbolic-ref", "HEAD", "refs/heads/master")
	refused(t, "add ores.git", "no default branch")
	testkit.Git(t, "-C", "ores.git", "branch", "-D", "main")
	assert.Contains(t, run("add ores.git --to game").OK(t), "to 3.0", "the only branch")
}

func TestPinsHoldUntilUpdate(t *testing.T) {
	enter(t)
	publish(t, "core", pack("core", `version = "1.0"`))
	publish(t, "ores", pack("ores", needing("core", "../core.git")))
	run("add ores.git --to game").OK(t)
	pinned := snapshot(t, "game")
	publish(t, "core", pack("core", `version = "1.1"`))
	publish(t, "ores", files{"ores/README.md": "Ores."})

	require.NoError(t, os.RemoveAll("game/deps"))
	run("run --pack game -").Refused(t, `"ores" is missing`, "sandboxctl fetch --to game")
	assert.Contains(t, run("fetch --to game").OK(t), "fetched core 1.0")
	assert.Equal(t, pinned, snapshot(t, "game"))
	assert.Equal(t, "nothing to change\n", run("fetch --to game").OK(t))

	assert.Regexp(t, `^updated ores .*\n$`, run("update ores --to game").OK(t))
	assert.Regexp(t, `^updated core 1.0 to 1.1 .*\n$`, run("update --to game").OK(t))
	refused(t, "update cor", `did you mean "core"`)
	publish(t, "core", files{"core/scripts/main.lua": "error('broken')"})
	refused(t, "update", "main.lua:1", "broken")

	require.NoError(t, os.RemoveAll("core.git"))
	require.NoError(t, os.RemoveAll("ores.git"))
	t.Setenv("PATH", "")
	run("check game").OK(t)
	assert.Equal(t, "nothing to change\n", run("fetch --to game").OK(t))
	refused(t, "add "+fileURL(t, "other.git"), "git is not installed")
}

func TestChangedFilesAreNoticed(t *testing.T) {
	enter(t)
	testkit.Write(t, pack("ores", "# Ores\n"))
	testkit.Write(t, pack("tools", ""))
	run("add ores --to game").OK(t)
	pinned := snapshot(t, "game")
	for message, tamper := range map[string]func(){
		"items/main.toml was changed": func() { testkit.Write(t, files{"game/deps/ores/items/main.toml": item("gold")}) },
		"scripts/new.lua was added":   func() { testkit.Write(t, files{"game/deps/ores/scripts/new.lua": ""}) },
		"items/main.toml is missing":  func() { require.NoError(t, os.Remove("game/deps/ores/items/main.toml")) },
		"pack.toml was changed":       func() { testkit.Write(t, files{"game/deps/ores/pack.toml": "name = 'x'\ndepends = ['ores']"}) },
	} {
		tamper()
		run("run --pack game -").Refused(t, "pack.lock:4", `"ores"`, message, "sandboxctl fetch --to game")
		refused(t, "add tools", message)
		edited := snapshot(t, "game/deps/ores")
		assert.Contains(t, run("fetch --to game").Stderr, ".ores.edited-1")
		assert.Len(t, snapshot(t, "game/deps/.ores.edited-1"), len(edited))
		require.NoError(t, os.RemoveAll("game/deps/.ores.edited-1"))
		assert.Equal(t, pinned, snapshot(t, "game"))
	}
	testkit.Write(t, files{"game/deps/ores/.DS_Store": "x", "game/deps/ores/pack.toml": "# Ores\r\n"})
	run("check game").OK(t)

	require.NoError(t, os.RemoveAll("game/deps"))
	testkit.Write(t, files{"ores/items/main.toml": item("gold")})
	refused(t, "fetch", "hash is wrong", "items/main.toml was changed", "sandboxctl update ores")
}

func TestAFailedAddChangesNothing(t *testing.T) {
	enter(t)
	publish(t, "core", pack("core", `version = "1.0"`), "v1")
	publish(t, "core", pack("core", `version = "2.0"`), "v2")
	for reason, added := range map[string]files{
		"game_item":                     {"new/items/a.toml": item("game_item")},
		"needs core >= 3":               pack("new", "depends = ['core >= 3']\nsources.core = '../core.git'"),
		`"gone" is missing`:             pack("new", "depends = ['gone']"),
		"no such file or folder":        pack("new", needing("gone", "../gone.git")),
		"git fetch failed":              pack("new", needing("gone", fileURL(t, "gone.git"))),
		`that pack is called "game"`:    pack("new", needing("other", "../twin")),
		"needs sandboxctl >= 99, but":   pack("new", "engine = '>=99'"),
		"a.lua:1":                       {"new/scripts/a.lua": "this is not Lua"},
		"pack.toml:1":                   pack("new", "name = "),
		"no pack at its top":            {"new/README.md": ""},
		"circular":                      pack("new", "depends = ['game']"),
		"name of the built-in pack":     pack("new", "name = 'base'"),
		"and so is the one in game":     pack("new", "name = 'game'"),
		"name is not one for a folder":  pack("new", "name = '..'"),
		"conflicts with game, which is": pack("new", "conflicts = ['game']"),
	} {
		require.NoError(t, os.RemoveAll("new"))
		testkit.Write(t, added)
		testkit.Write(t, pack("twin", "name = 'game'"))
		refused(t, "add new", reason)
	}

	testkit.Write(t, pack("old", needing("core", "../core.git#v1")))
	testkit.Write(t, pack("new", needing("core", "../core.git#v2")))
	run("add old --to game").OK(t)
	refused(t, "add new", `"core" clash`, "#v1", "#v2")
	run("add core.git#v2 --to game").OK(t)
	run("add new --to game").OK(t)
	refused(t, "add core", "sandboxctl remove core")
	refused(t, "add .", "a copy of itself")

	testkit.Write(t, pack("mine", ""))
	testkit.Write(t, files{"game/deps/mine/notes.txt": "my own"})
	refused(t, "add mine", "move that away")
	require.NoError(t, os.RemoveAll("game/deps/mine"))
	require.NoError(t, os.Chmod("game/pack.toml", 0o444))
	refused(t, "add mine", "read-only")
}

func TestAnInterruptChangesNothing(t *testing.T) {
	enter(t)
	testkit.Write(t, pack("ores", ""))
	before := snapshot(t, "game")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := share.Add(ctx, "game", "ores")
	require.EqualError(t, err, "interrupted")
	assert.Equal(t, before, snapshot(t, "game"))
}

func TestAStrangersSourcesCannotReadFolders(t *testing.T) {
	enter(t)
	testkit.Write(t, pack("secret", ""))
	secret, err := filepath.Abs("secret")
	require.NoError(t, err)
	for source, reason := range map[string]string{
		secret: "only git repositories", "../secret": "only git repositories", "ext::true": "a URL must be",
		"--upload-pack=true": `cannot start with "-"`, "../secret#--all": "not the name of a tag",
	} {
		publish(t, "stranger", pack("stranger", needing("secret", source)))
		refused(t, "add stranger.git", "pack.toml:4", reason)
	}
	publish(t, "stranger", pack("stranger", needing("secret", fileURL(t, "secret"))))
	refused(t, "add stranger.git", "git fetch failed")
	run("add secret --to game").OK(t)
	run("add stranger.git --to game").OK(t)
}

func TestWhatARepositoryCarriesStandsInForItsAuthorsFolders(t *testing.T) {
	enter(t)
	testkit.Write(t, pack("core", ""))
	testkit.Write(t, pack("ores", ""))
	run("add core --to ores").OK(t)
	publish(t, "ores", nil)
	assert.Contains(t, run("add ores.git --to game").OK(t), "added core 0 from inside ores")
	pinned := snapshot(t, "game")
	require.NoError(t, os.RemoveAll("game/deps/core"))
	run("fetch --to game").OK(t)
	assert.Equal(t, pinned, snapshot(t, "game"))
}

func TestTheUsersGitSettingsChangeNothing(t *testing.T) {
	enter(t)
	publish(t, "ores", files{"ores/items/a.toml": item("tin"), "ores/.gitattributes": "* text eol=crlf\nitems export-ignore\n"})
	run("add ores.git --to game").OK(t)
	plain := snapshot(t, "game")
	run("remove ores --to game").OK(t)

	here, err := os.Getwd()
	require.NoError(t, err)
	testkit.Write(t, files{
		"config":                      "[core]\nautocrlf = true\nhooksPath = " + filepath.ToSlash(here) + "/hooks\n",
		"hooks/reference-transaction": "#!/bin/sh\nexit 1\n",
	})
	require.NoError(t, os.Chmod("hooks/reference-transaction", 0o700))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(here, "config"))
	t.Setenv("GIT_OBJECT_DIRECTORY", filepath.Join(here, "game"))
	testkit.Git(t, "-C", "ores.git", "symbolic-ref", "HEAD", "refs/heads/none") // so that branches are written, which runs the hook
	run("add ores.git --to game").OK(t)
	assert.Equal(t, plain, snapshot(t, "game"))
}

func TestWhichPackIsChanged(t *testing.T) {
	testkit.Enter(t, pack("ores", ""))
	run("add ores").Refused(t, "--to")
	run("add ores --to nowhere").Refused(t, "nowhere")
	assert.NoDirExists(t, "nowhere")

	testkit.Write(t, files{"content/items/a.toml": item("tin")})
	run("add ores").OK(t)
	assert.Equal(t, "depends = [\"ores\"]\n\n[sources]\nores = \"../ores\"\n", testkit.ReadFile(t, "content/pack.toml"))
	t.Chdir("content")
	assert.Equal(t, "nothing to change\n", run("update").OK(t))
	run("check").OK(t)
}

func TestSourcesWrittenByHand(t *testing.T) {
	enter(t)
	testkit.Write(t, pack("lib/ores", ""))
	testkit.Write(t, pack("lib/gizmos", "depends = ['core']"))
	testkit.Write(t, pack("lib/core", ""))
	testkit.Write(t, pack("game", "depends = ['ores >= 0', 'gizmos']\n"))
	outcome := run("add lib/ores --to game")
	outcome.OK(t)
	assert.Contains(t, outcome.Stderr, `"gizmos" is missing`, "an old error is no reason to refuse")

	testkit.Write(t, files{"game/pack.toml": testkit.ReadFile(t, "game/pack.toml") + "gizmos = '../lib/gizmos'\n"})
	run("run --pack game -").Refused(t, "it has a source", "sandboxctl fetch")
	assert.Contains(t, run("fetch --to game").OK(t), "added core 0 from ../lib/core")

	testkit.Write(t, files{"game/pack.toml": strings.ReplaceAll(testkit.ReadFile(t, "game/pack.toml"), "lib/ores", "ores")})
	assert.Contains(t, run("check game").OK(t), "from another source")
}

func TestTwoLocksMustAgree(t *testing.T) {
	enter(t)
	testkit.Write(t, pack("other", ""))
	testkit.Write(t, pack("ores", ""))
	run("add ores --to game").OK(t)
	run("add ores --to other").OK(t)
	run("check game other").OK(t)
	testkit.Write(t, pack("ores", "version = '2'"))
	run("update --to other").OK(t)
	run("run --pack game --pack other -").Refused(t, "pinned to other files")
	run("check game other ores").OK(t)
}

func TestTheKeysForSharing(t *testing.T) {
	enter(t)
	for manifest, message := range map[string]string{
		"authors = ['A', 'B']\nlicense = 'MIT'\nengine = '>=0.1, <99'": "ok:",
		"engine = '0.1'":       "ok:",
		"engine = '<0.1'":      "pack.toml:1: this pack needs sandboxctl < 0.1, but this is sandboxctl 0.",
		"engine = '^0.1'":      `must look like ">=0.1"`,
		"authors = 'A'":        "authors must be a list",
		"[sources]\nores = 1":  "pack.toml:2: the source of ores must be",
		"[sources]\nores = ''": "pack.toml:2: the source of ores is empty",
	} {
		testkit.Write(t, pack("game", manifest))
		assert.Contains(t, run("check game").Stdout, message)
	}
}
