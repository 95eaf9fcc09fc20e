package loader_test

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

// A mark is a comment that says what check must report at its line.
var mark = regexp.MustCompile(`(?:#|--) (error|warning): (.*)`)

// assertMarks runs check on the files, and asserts that it reports what their marks say and nothing else.
func assertMarks(t *testing.T, files testkit.Files, args string) {
	t.Helper()
	got := testkit.Run("", "check "+args)
	lines := strings.Split(strings.TrimSpace(filepath.ToSlash(got.Stdout)), "\n")
	reported := map[string]string{}
	for _, line := range lines[:len(lines)-1] {
		place, message, _ := strings.Cut(line, ": ")
		assert.NotContains(t, reported, place, "a second problem: %s", line)
		reported[place] = message
	}
	status := 0
	for name, text := range files {
		for i, line := range strings.Split(text, "\n") {
			if m := mark.FindStringSubmatch(line); m != nil {
				place := fmt.Sprintf("%s:%d", name, i+1)
				assert.Contains(t, reported[place], m[2], place)
				assert.Equal(t, m[1] == "warning", strings.HasPrefix(reported[place], "warning: "), place)
				delete(reported, place)
				if m[1] == "error" {
					status = 1
				}
			}
		}
	}
	assert.Empty(t, reported, "problems without a mark")
	assert.Equal(t, status, got.Status, got.Stderr)
}

func TestEveryMistakeIsNamedInOneRun(t *testing.T) {
	t.Chdir("testdata")
	files := testkit.Files{}
	require.NoError(t, fs.WalkDir(os.DirFS("."), "mistakes", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = testkit.ReadFile(t, name)
		}
		return err
	}))
	for form, encode := range map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16":       func(text string) string { return testkit.UTF16(text, binary.LittleEndian) },
	} {
		t.Run(form, func(t *testing.T) {
			testkit.Enter(t, nil)
			for name, text := range files {
				testkit.Write(t, testkit.Files{name: encode(text)})
			}
			assertMarks(t, files, "mistakes")
			testkit.Run("", "run --pack mistakes -").Refused(t, "pack.toml:2: ", "world.toml:1: ")
		})
	}
}

func TestPacksTogether(t *testing.T) {
	const ore = "[ore]\nkind = 'material'\n"
	for name, c := range map[string]struct {
		args  string
		files testkit.Files
	}{
		"endless loop": {"a", testkit.Files{"a/effects/a.lua": "\nwhile true do end -- error: budget"}},
		"missing dependency hides its uses": {"a", testkit.Files{
			"a/pack.toml": `depends = ['orse'] # error: (did you mean "ores"?)`, "ores/items/a.toml": ore,
			"a/recipes/a.toml": "[r]\ninputs = { ore = 1 }\noutput = 'ore'"}},
		"a syntax error hides the file's definitions": {"b", testkit.Files{
			"a/items/a.toml": "bar = { kind = 'material' }\n" + ore + "name = Ore # error: needs quotes\n['tin']\nkind = 'material'",
			"b/pack.toml":    "depends = ['a']", "b/items/a.toml": "[ore]\noverride = true\n[tin]\nremove = true",
			"b/recipes/a.toml": "[r]\ninputs = { ore = 1, tin = 1 }\noutput = 'bar'\n[s]\ninputs = { ore = 1 }\noutput = 'gold' # error: unknown item",
			"b/world.toml":     "map = ['o']\nlegend.o = 'ore'"}},
		"a syntax error in a manifest keeps its name and hides its dependencies": {"b", testkit.Files{
			"b/pack.toml": "depends = ['z']", "a/pack.toml": "name = 'z'\nversion = one # error: needs quotes\ndepends = ['base']",
			"a/recipes/a.toml": "[r]\ninputs = { wood = 1 }\noutput = 'stone'"}},
		"a syntax error in a world": {"a", testkit.Files{"a/world.toml": "map = ['o']\nlegend: 1 # error: not a colon"}},
		"versions": {"a", testkit.Files{
			"a/pack.toml": "depends = [\n'b >= 1.9',\n'b < 1.10', # error: needs b < 1.10\n'b >= x', # error: must look like\n]",
			"b/pack.toml": "version = '1.10.0'"}},
		"conflicts": {"a b c", testkit.Files{
			"a/pack.toml": "conflicts = [\n'b', # error: conflicts with b\n'c < 2',\n'd',\n]", "b/pack.toml": "", "c/pack.toml": "version = '2'"}},
		"infinity in settings": {"a", testkit.Files{"a/pack.toml": "[settings]\nrange = [\n1,\n-inf] # error: range is -Inf; it must be a finite number"}},
		"keys that differ in case": {"a", testkit.Files{
			"a/items/a.toml": ore + "Kind = 'armor' # error: unknown key \"Kind\"\n[Ore] # error: differs only in letter case\nkind = 'material'",
			"a/data/a.toml":  "s = 1\nS = 2"}},
		"cycle": {"a", testkit.Files{"a/pack.toml": "depends = ['b']", "b/pack.toml": "depends = ['a'] # error: a -> b -> a"}},
		"twins": {"a b", testkit.Files{"a/pack.toml": "", "b/pack.toml": `name = 'a' # error: two packs are named "a"`}},
		"absent optional dependency": {"a", testkit.Files{
			"a/pack.toml": "optional_depends = ['b']", "a/items/a.toml": "[ore] # warning: optional pack\noverride = true"}},
		"defined twice": {"b a", testkit.Files{"a/items/a.toml": ore, "b/items/a.toml": "[ore] # error: first at a/items/a.toml:1\nkind = 'material'"}},
		"bad override": {"b", testkit.Files{
			"a/items/a.toml": ore, "b/pack.toml": "depends = ['a']", "b/items/a.toml": "[ore]\noverride = true\nmax_stack = 0 # error: max_stack is 0"}},
		"removed but used": {"b", testkit.Files{
			"a/items/a.toml": ore + "[bar]\nkind = 'material'", "a/recipes/a.toml": "[r]\noutput = 'bar'\ninputs = { ore = 1 } # error: removed at b/items/a.toml:1",
			"b/pack.toml": "depends = ['a']", "b/items/a.toml": "[ore]\nremove = true"}},
		"undeclared use": {"a b", testkit.Files{
			"a/items/a.toml": ore, "b/recipes/a.toml": "[r]\noutput = 'ore' # warning: does not depend on\ninputs = { ore = 2 }"}},
		"use through a dependency": {"c", testkit.Files{
			"a/items/a.toml": ore, "b/pack.toml": "depends = ['a']", "c/pack.toml": "depends = ['b']",
			"c/recipes/a.toml": "[r]\noutput = 'ore'\ninputs = { ore = 2 }"}},
		"bad extras under an override": {"b", testkit.Files{
			"a/items/a.toml": ore + "extra.x = nan\n[bar]\nkind = 'material'\nextra.x = 1", "b/pack.toml": "depends = ['a']",
			"b/items/a.toml": "[ore]\noverride = true\nextra.y = inf\n[bar]\noverride = true\nextra = 3 # error: must be a table"}},
		"misplaced things": {"a", testkit.Files{"a/pack.toml": "depends = ['base']", "a/world.toml": `map = ["#."]
			legend = { "#" = "stone" }
			mobs = [
				{ mob = "slime", at = [0, 0] }, # error: cannot place the mob "slime": [0, 0] holds stone
				{ mob = "slime", id = "blob", at = [2, 0] }, # error: cannot place the mob "blob": [2, 0] is outside the map
			]
			chests = [
				{ item = "chest", id = "box", at = [0, 0] }, # error: cannot place the chest "box": [0, 0] holds stone
				{ item = "chest", at = [0, 1] }, # error: cannot place the chest "chest": [0, 1] is outside the map
			]`}},
		"world sizes": {"a", testkit.Files{"a/world.toml": "width = 16385 # error: 16384\nheight = 0 # error: height is 0"}},
		"nesting":     {"a", testkit.Files{"a/items/a.toml": ore + "extra.x = " + strings.Repeat("[", 99) + strings.Repeat("]", 99) + " # error: 64"}},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Enter(t, c.files)
			assertMarks(t, c.files, c.args)
		})
	}
}

func TestLeftoversAreSkippedAndNearMissesNamed(t *testing.T) {
	testkit.Enter(t, testkit.Files{"a/items/deep/x.toml": "[ore]\nkind = 'material'"})
	for _, name := range []string{".git/x.toml", "README.md", "items/.#x.toml", "items/._x.lua", "items/x.toml~", "items/#x.toml#", "items/Thumbs.db"} {
		testkit.Write(t, testkit.Files{"a/" + name: "\xff"})
	}
	assert.Regexp(t, "^ok: 1 item,", testkit.Run("", "check a").OK(t))

	testkit.Write(t, testkit.Files{"a/item/x.toml": "?", "a/items/x.toml.txt": "?", "a/pack.toml.txt": "?", "a/stray.lua": "?"})
	got := filepath.ToSlash(testkit.Run("", "check a").OK(t))
	for _, name := range []string{"item", "items/x.toml.txt", "pack.toml.txt", "stray.lua"} {
		assert.Contains(t, got, "a/"+name+": warning: not read")
	}
}

func TestLoadOrderAndOverrides(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"shelf/folder/pack.toml":    "name = 'z'",
		"shelf/folder/items/a.toml": "[sword]\nkind = 'weapon'\ndamage = 1\n[junk]\nkind = 'material'",
		"a/pack.toml":               "depends = ['z']\noptional_depends = ['b', 'absent']",
		"a/items/a.toml":            "[sword]\noverride = true\ndamage = 3\n[junk]\nremove = true",
		"b/pack.toml":               "depends = ['z']",
		"b/items/a.toml":            "[sword]\noverride = true\ndamage = 2",
		"c/pack.toml":               "",
	})
	const batch = `{"type":"join","actor":"a","weapon":"sword"}{"type":"inspect","target":"a"}{"type":"join","actor":"b","cursor":{"item":"junk"}}`
	for _, flags := range []string{
		"--pack a --pack b --pack c --pack-path shelf", "--pack c --pack b --pack a --pack ./a/ --pack shelf/folder",
	} {
		testkit.Run("", "check --json "+flags).Prints(t, `{"problems":[],"packs":[{"name":"c"},{"name":"z"},{"name":"b"},{"name":"a"}]}`)
		testkit.Run(batch, "run --json - "+flags).Prints(t, `{"ok":true}`, `{"output":{"stats":{"attack":3}}}`, `{"code":"unknown_item"}`)
	}
}

func TestOverridesMergeExtraKeyByKey(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"a/items/a.toml": "[ore]\nkind = 'material'\nextra = { kept = 1, changed = 1, list = [1, 2], deep = { kept = 1, changed = 1 } }",
		"b/pack.toml":    "depends = ['a']",
		"b/items/a.lua":  `sandbox.item("ore", { override = true, extra = { changed = 2, list = { 3 }, ranks = { [5] = "five" } } })`,
		"b/items/b.lua":  `sandbox.item("ore", { override = true, extra = {} })`,
		"c/pack.toml":    "depends = ['a']",
		"c/items/a.toml": "[ore]\noverride = true\nextra.deep.changed = 3",
		"c/scripts/a.lua": `sandbox.request("probe", function()
			local extra = sandbox.rules.items.ore.extra
			return { extra = extra, rank = extra.ranks[5] }
		end)`,
	})
	testkit.Run(`{"type":"join","actor":"ada"}{"type":"probe"}`, "run --json --pack b --pack c -").Prints(t, `{"ok":true}`,
		`{"output":{"rank":"five","extra":{"kept":1,"changed":2,"list":[3],"deep":{"kept":1,"changed":3}}}}`)
}

func TestAPackWithNoFileToReadGetsAWarning(t *testing.T) {
	testkit.Enter(t, testkit.Files{"a/items/notes.txt": "", "a/scripts/.keep": "", "b/world.toml": "map = ['.']"})
	got := testkit.Run("", "check a")
	assert.Contains(t, got.Stdout+got.Stderr, "so the pack is empty")
	got = testkit.Run("", "check b")
	assert.NotContains(t, got.Stdout+got.Stderr, "so the pack is empty")
}

func TestANameCloseToALaterSettingOnlyGetsAWarning(t *testing.T) {
	source, _ := loader.FromFiles("p", map[string]string{"pack.toml": "[settings]\nworld_memroy = 5"})
	_, problems := loader.Build([]*loader.Source{source}, nil)
	require.Len(t, problems, 1)
	assert.False(t, problems.HasErrors())
	assert.Contains(t, problems[0].String(), `pack.toml:2: warning: the engine does not read the setting "world_memroy" (did you mean "world_memory"?)`)
}
