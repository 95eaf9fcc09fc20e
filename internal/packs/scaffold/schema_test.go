package scaffold_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
)

// schemas are those that a new pack gets, by the name of the file or folder that each is for.
type schemas map[string]*jsonschema.Schema

func enterWithSchemas(t *testing.T) schemas {
	t.Helper()
	enterStarter(t)
	all := schemas{}
	for _, name := range []string{"pack", "items", "recipes", "mobs", "effects", "stats", "world"} {
		compiled, err := jsonschema.NewCompiler().Compile("new/.sandboxctl/" + name + ".schema.json")
		require.NoError(t, err)
		all[name] = compiled
	}
	return all
}

func validate(t *testing.T, s *jsonschema.Schema, text string) error {
	t.Helper()
	var decoded any
	require.NoError(t, toml.Unmarshal([]byte(text), &decoded), text)
	encoded, err := json.Marshal(decoded)
	require.NoError(t, err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(encoded)))
	require.NoError(t, err)
	return s.Validate(value)
}

func TestSchemasAcceptEveryShippedFile(t *testing.T) {
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	all := enterWithSchemas(t)
	used := map[*jsonschema.Schema]bool{}
	for _, folder := range []string{"new", root + "/content", root + "/games", root + "/internal/dev/conformance/testdata/modding"} {
		require.NoError(t, filepath.WalkDir(folder, func(file string, _ fs.DirEntry, err error) error {
			name, isTOML := strings.CutSuffix(filepath.Base(file), ".toml")
			if s := cmp.Or(all[filepath.Base(filepath.Dir(file))], all[name]); isTOML && s != nil && !strings.Contains(filepath.ToSlash(file), "/data/") {
				assert.NoError(t, validate(t, s, testkit.ReadFile(t, file)), file)
				used[s] = true
			}
			return err
		}))
	}
	assert.Len(t, used, len(all))
}

// A table is TOML values by key.
type table map[string]string

// A place is where a table of one schema stands in a pack, with the least that such a table needs.
type place struct {
	file, around string // a %s within braces stands for an inline table
	least        table
}

var places = map[string]place{
	"pack":        {"pack.toml", "%s", table{}},
	"settings":    {"pack.toml", "[settings]\n%s", table{}},
	"item":        {"items/x.toml", "[x]\n%s", table{"kind": `"material"`}},
	"item_effect": {"items/x.toml", "[x]\nkind = 'equipment'\neffects = [{%s}]", table{"effect": `"e"`}},
	"drop":        {"items/x.toml", "[x]\nkind = 'placeable'\ndrops = [{%s}]", table{"item": `"dust"`}},
	"recipe":      {"recipes/x.toml", "[x]\n%s", table{"inputs": "{dust = 1}", "output": `"dust"`}},
	"mob":         {"mobs/x.toml", "[x]\n%s", table{"max_hp": "1", "attack": "0", "defense": "0", "speed": "0", "reach": "0"}},
	"effect":      {"effects/x.toml", "[x]\n%s", table{}},
	"stat":        {"stats/x.toml", "[w]\nbase = 1\n[x]\n%s", table{}},
	"section":     {"items/x.toml", "[x]\nkind = 'chest'\nsections = [{%s}]", table{"name": `"a"`, "size": "1"}},
	"world":       {"world.toml", "%s", table{"width": "1", "height": "1"}},
	"chest":       {"world.toml", "map = '.'\n[[chests]]\n%s", table{"item": `"box"`, "at": "[0, 0]"}},
	"spawn":       {"world.toml", "map = '.'\n[[mobs]]\n%s", table{"mob": `"m"`, "at": "[0, 0]"}},
	"stack":       {"world.toml", "map = '.'\nchests = [{item = 'box', at = [0, 0], slots = [{%s}]}]", table{"item": `"dust"`, "count": "1"}},
	"enchantment": {"world.toml", "map = '.'\nchests = [{item = 'box', at = [0, 0], slots = [{item = 'ring', enchantments = [{%s}]}]}]", table{"effect": `"e"`}},
}

// accepts reports whether the loader takes a table with these changes, where "" leaves a key out.
// It fails the test if the schema judges otherwise.
func (p place) accepts(t *testing.T, all schemas, changes ...table) bool {
	t.Helper()
	fields := maps.Clone(p.least)
	for _, change := range changes {
		maps.Copy(fields, change)
	}
	var lines []string
	for key, value := range fields {
		if value != "" {
			lines = append(lines, key+" = "+value)
		}
	}
	separator := "\n"
	if strings.Contains(p.around, "{%s}") {
		separator = ", "
	}
	text := fmt.Sprintf(p.around, strings.Join(lines, separator))
	testkit.Write(t, testkit.Files{"probe/" + p.file: text})
	got := run("check", "probe")
	require.NoError(t, os.Remove("probe/"+p.file))
	name, _, _ := strings.Cut(strings.TrimSuffix(p.file, ".toml"), "/")
	err := validate(t, all[name], text)
	assert.Equal(t, got.Status == 0, err == nil, "%s\nthe loader: %s\nthe schema: %v", text, got.Stdout, err)
	return got.Status == 0
}

func enterProbe(t *testing.T) schemas {
	t.Helper()
	all := enterWithSchemas(t)
	testkit.Write(t, testkit.Files{
		"probe/items/a.toml":   "dust = {kind = 'material', max_stack = 1000000}\nbox = {kind = 'chest', capacity = 1}\nring = {kind = 'equipment'}",
		"probe/recipes/a.toml": "r = {inputs = {box = 1}, output = 'box'}",
		"probe/mobs/a.toml":    "m = {max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0}",
		"probe/effects/a.toml": "[e]",
	})
	return all
}

// tablesWithin adds some tables, and all that they may hold, to found.
func tablesWithin(found map[string]*schema.Table, tables ...*schema.Table) {
	for _, outer := range tables {
		if outer == nil || found[outer.Name] != nil {
			continue
		}
		found[outer.Name] = outer
		for _, key := range outer.Keys {
			for inner := &key.Type; inner != nil; inner = inner.Elem {
				tablesWithin(found, inner.Table)
			}
		}
	}
}

// ofKind returns the least that an item of some kind needs.
func ofKind(kind engine.ItemKind) table {
	fields := table{"kind": strconv.Quote(kind.String())}
	for _, key := range loader.Tables.Item.Keys {
		if key.Required && slices.Contains(key.Kinds, kind) {
			fields[key.Name] = "1"
		}
	}
	return fields
}

// The engine enforces ranges and the tables only state them, so this is what keeps the two equal.
func TestSchemasJudgeEachKeyAsTheLoaderDoes(t *testing.T) {
	all := enterProbe(t)
	tables := map[string]*schema.Table{}
	tablesWithin(tables, loader.Tables.Pack, loader.Tables.World, loader.Tables.Item, loader.Tables.Recipe, loader.Tables.Mob, loader.Tables.Effect, loader.Tables.Stat)
	require.Equal(t, keys(places), keys(tables))
	for name, p := range places {
		require.True(t, p.accepts(t, all), name)
		assert.Equal(t, tables[name].Open, p.accepts(t, all, table{"zzzzzzzz": "1"}), name)
		for _, key := range tables[name].Keys {
			assert.NotEmpty(t, key.Help, "%s.%s", name, key.Name)
			assert.Equal(t, !key.AlwaysRequired(), p.accepts(t, all, table{key.Name: ""}), "%s without %s", name, key.Name)
			var context table
			if key.Kinds != nil {
				context = ofKind(key.Kinds[0])
			}
			if name == "stat" && key.Name == "regeneration" {
				context = table{"max": "1"}
			}
			accepts := func(value string) bool { return p.accepts(t, all, context, table{key.Name: value}) }
			if key.Type.Base == schema.Integer || key.Type.Base == schema.Number {
				probeNumber(t, key.Type, accepts)
			} else {
				assert.False(t, accepts("0.5"), "%s.%s takes a number", name, key.Name)
			}
		}
	}
	probeNumber(t, *loader.Tables.Recipe.Key("inputs").Type.Elem, func(value string) bool {
		return places["recipe"].accepts(t, all, table{"inputs": "{dust = " + value + "}"})
	})
	lasts := func(value string) bool {
		return places["item"].accepts(t, all, table{"kind": "'consumable'", "effects": "[{effect = 'e', duration = " + value + "}]"})
	}
	probeNumber(t, schema.Type{Base: schema.Integer, Min: 1, Max: engine.MaxWhole}, lasts)
	assert.True(t, lasts("'till_death'"))
	assert.True(t, lasts("'permanent'"))
	assert.False(t, lasts("'ever'"))
}

func probeNumber(t *testing.T, number schema.Type, accepts func(value string) bool) {
	t.Helper()
	least := int64(number.Min)
	most := int64(number.Max)
	want := map[int64]bool{least - 1: false, least: true, most: true, most + 1: false}
	if most == 0 {
		want = map[int64]bool{-1 << 62: true, 1 << 62: true}
	}
	for n, inside := range want {
		assert.Equal(t, inside, accepts(strconv.FormatInt(n, 10)), n)
	}
	assert.Equal(t, number.Base == schema.Number, accepts(fmt.Sprint(max(least, 0), ".5")))
}

func TestTheItemSchemaKnowsWhatEachKindTakes(t *testing.T) {
	all := enterProbe(t)
	p := places["item"]
	samples := map[schema.Base]string{schema.Integer: "1", schema.Number: "1", schema.Boolean: "false", schema.Array: "[]"}
	assert.False(t, p.accepts(t, all, table{"kind": "'zzzzzzzz'"}))
	for _, name := range engine.ItemKindNames() {
		kind, _ := engine.ParseItemKind(name)
		least := ofKind(kind)
		assert.True(t, p.accepts(t, all, least), name)
		for key := range least {
			assert.False(t, p.accepts(t, all, least, table{key: ""}), "%s without %s", name, key)
		}
		for _, key := range loader.Tables.Item.Keys {
			if sample := samples[key.Type.Base]; key.Kinds != nil && sample != "" {
				assert.Equal(t, slices.Contains(key.Kinds, kind), p.accepts(t, all, least, table{key.Name: sample}), "%s of %s", key.Name, name)
			}
		}
	}
}

func TestSomeTablesNeedNoRequiredKey(t *testing.T) {
	all := enterProbe(t)
	for name, id := range map[string]string{"item": "ring", "recipe": "r", "mob": "m"} {
		for _, change := range []string{"override", "remove"} {
			assert.True(t, place{places[name].file, "[" + id + "]\n%s", table{change: "true"}}.accepts(t, all))
		}
	}
	assert.True(t, places["stack"].accepts(t, all, table{"item": "", "count": ""}))
	assert.True(t, places["world"].accepts(t, all, table{"width": "", "height": "", "map": "['.']"}))
}

func TestEachTOMLFileOfTheStarterNamesItsSchema(t *testing.T) {
	enterStarter(t)
	nested, err := fs.Glob(os.DirFS("."), "new/*/*.toml")
	require.NoError(t, err)
	for _, file := range append(nested, "new/pack.toml") {
		line, _, _ := strings.Cut(testkit.ReadFile(t, file), "\n")
		assert.FileExists(t, path.Join(path.Dir(file), strings.TrimPrefix(line, "#:schema ")))
	}
	rules := regexp.MustCompile(`schema.path = "(.*)"`).FindAllStringSubmatch(testkit.ReadFile(t, "new/.taplo.toml"), -1)
	assert.Len(t, rules, 7)
	for _, rule := range rules {
		assert.FileExists(t, "new/"+rule[1])
	}
}
