package scaffold_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// A schema is as much of JSON Schema as these tests compare with the loader.
type schema struct {
	Description          string             `json:"description"`
	Ref                  string             `json:"$ref"`
	Type                 any                `json:"type"`
	Enum                 []string           `json:"enum"`
	Const                any                `json:"const"`
	Default              any                `json:"default"`
	Minimum              *int64             `json:"minimum"`
	Maximum              *int64             `json:"maximum"`
	Required             []string           `json:"required"`
	Properties           map[string]*schema `json:"properties"`
	AdditionalProperties any                `json:"additionalProperties"`
	Dependencies         map[string]*schema `json:"dependencies"`
	Definitions          map[string]*schema `json:"definitions"`
	AllOf                []*schema          `json:"allOf"`
	AnyOf                []*schema          `json:"anyOf"`
	If                   *schema            `json:"if"`
	Then                 *schema            `json:"then"`
	Else                 *schema            `json:"else"`
}

// readSchemas returns the starter's schemas and their definitions, by name.
func readSchemas(t *testing.T) map[string]*schema {
	t.Helper()
	all := map[string]*schema{}
	for _, name := range []string{"pack", "items", "recipes", "mobs", "effects", "world"} {
		text, root := testkit.ReadFile(t, "new/.sandboxctl/"+name+".schema.json"), new(schema)
		require.NoError(t, json.Unmarshal([]byte(text), root))
		for _, match := range regexp.MustCompile(`"\$ref": "#/definitions/(.*)"`).FindAllStringSubmatch(text, -1) {
			require.NotNil(t, root.Definitions[match[1]], "%s refers to %s", name, match[1])
		}
		all[name] = root
		maps.Copy(all, root.Definitions)
	}
	return all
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
	"stats":       {"effects/x.toml", "[x.add]\n%s", table{}},
	"world":       {"world.toml", "%s", table{"width": "1", "height": "1"}},
	"chest":       {"world.toml", "map = '.'\n[[chests]]\n%s", table{"item": `"box"`, "at": "[0, 0]"}},
	"spawn":       {"world.toml", "map = '.'\n[[mobs]]\n%s", table{"mob": `"m"`, "at": "[0, 0]"}},
	"stack":       {"world.toml", "map = '.'\nchests = [{item = 'box', at = [0, 0], slots = [{%s}]}]", table{"item": `"dust"`, "count": "1"}},
	"enchantment": {"world.toml", "map = '.'\nchests = [{item = 'box', at = [0, 0], slots = [{item = 'ring', enchantments = [{%s}]}]}]", table{"effect": `"e"`}},
}

// check loads a pack whose table has these changes, where "" leaves a key out, and returns the problems.
func (p place) check(t *testing.T, changes ...table) string {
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
	testkit.Write(t, testkit.Files{"probe/" + p.file: fmt.Sprintf(p.around, strings.Join(lines, separator))})
	got := run("check", "probe")
	require.NoError(t, os.Remove("probe/"+p.file))
	if got.Status == 0 {
		return ""
	}
	return got.Stdout + got.Stderr
}

func enterProbe(t *testing.T) (typings, map[string]*schema) {
	t.Helper()
	typed := enterStarter(t)
	testkit.Write(t, testkit.Files{
		"probe/items/a.toml":   "dust = {kind = 'material', max_stack = 1000000}\nbox = {kind = 'chest', capacity = 1}\nring = {kind = 'equipment'}",
		"probe/mobs/a.toml":    "m = {max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0}",
		"probe/effects/a.toml": "[e]",
	})
	return typed, readSchemas(t)
}

// ofKind returns the least that the schema asks of an item of some kind.
func ofKind(item *schema, kind string) table {
	fields := table{"kind": strconv.Quote(kind)}
	for _, rule := range item.Else.AllOf {
		if rule.If.Properties["kind"].Const == kind {
			fields[rule.Then.Required[0]] = "1"
		}
	}
	return fields
}

func TestSchemasHaveTheLoadersKeys(t *testing.T) {
	typed, schemas := enterProbe(t)
	for name, s := range schemas {
		assert.NotEmpty(t, s.Description, name)
		p, placed := places[name]
		require.Equal(t, s.Properties != nil, placed, name)
		if !placed {
			continue
		}
		for key, property := range s.Properties {
			assert.NotEmpty(t, property.Description+property.Ref, key)
		}
		require.Empty(t, p.check(t), name)
		required := s.Required
		if s.Else != nil {
			required = s.Else.Required
		}
		assert.Subset(t, keys(p.least), required, name)
		for key := range p.least {
			assert.Equal(t, slices.Contains(required, key), p.check(t, table{key: ""}) != "", "%s without %s", name, key)
		}
		if name == "settings" { // which is open to scripts' own
			continue
		}
		luaFields := typed.classes[strings.ToUpper(name[:1])+name[1:]+"Def"]
		accepted := slices.DeleteFunc(offered(t, p.check(t, table{"zzzzzzzz": "1"})), func(key string) bool {
			return strings.HasPrefix(typed.aliases[luaFields[key]], "fun(")
		})
		assert.Equal(t, accepted, keys(s.Properties), name)
		assert.Equal(t, false, s.AdditionalProperties, name)
	}
	defaults := map[string]any{}
	for key, property := range schemas["settings"].Properties {
		defaults[key] = property.Default
	}
	text, err := json.Marshal(defaults)
	require.NoError(t, err)
	assert.JSONEq(t, engine.DefaultSettings().String(), string(text))
}

func TestSchemasHaveTheLoadersTypesAndRanges(t *testing.T) {
	_, schemas := enterProbe(t)
	for name, p := range places {
		for key, property := range schemas[name].Properties {
			var context table
			if kinds := schemas[name].Dependencies[key]; kinds != nil {
				context = ofKind(schemas[name], kinds.Properties["kind"].Enum[0])
			}
			accepts := func(value string) bool { return p.check(t, context, table{key: value}) == "" }
			if property.Type == "integer" || property.Type == "number" {
				probeNumber(t, name+"."+key, property, accepts)
			} else if key != "duration" && key != "override" && key != "remove" {
				assert.False(t, accepts("1"), "%s.%s takes a number", name, key)
			}
		}
	}
	probeNumber(t, "input", schemas["input"], func(value string) bool {
		return places["recipe"].check(t, table{"inputs": "{dust = " + value + "}"}) == ""
	})
	lasts := func(value string) bool {
		return places["item"].check(t, table{"kind": "'consumable'", "effects": "[{effect = 'e', duration = " + value + "}]"}) == ""
	}
	duration := schemas["item_effect"].Properties["duration"]
	probeNumber(t, "duration", duration.AnyOf[0], lasts)
	for _, keyword := range duration.AnyOf[1].Enum {
		assert.True(t, lasts(strconv.Quote(keyword)), keyword)
	}
}

func probeNumber(t *testing.T, name string, s *schema, accepts func(value string) bool) {
	t.Helper()
	want := map[int64]bool{-1 << 62: true, 1 << 62: true}
	fraction := "0.5"
	if s.Minimum != nil {
		want = map[int64]bool{*s.Minimum - 1: false, *s.Minimum: true, *s.Maximum: true, *s.Maximum + 1: false}
		fraction = fmt.Sprint(max(*s.Minimum, 0), ".5")
	}
	for n, inside := range want {
		assert.Equal(t, inside, accepts(strconv.FormatInt(n, 10)), "%s = %d", name, n)
	}
	assert.Equal(t, s.Type == "number", accepts(fraction), "%s = %s", name, fraction)
}

func TestTheItemSchemaKnowsWhatEachKindTakes(t *testing.T) {
	_, schemas := enterProbe(t)
	item, p := schemas["item"], places["item"]
	assert.Equal(t, offered(t, p.check(t, table{"kind": "'zzzzzzzz'"})), slices.Sorted(slices.Values(item.Properties["kind"].Enum)))
	for _, kind := range item.Properties["kind"].Enum {
		least := ofKind(item, kind)
		assert.Empty(t, p.check(t, least), kind)
		for key := range least {
			assert.Contains(t, p.check(t, least, table{key: ""}), "is missing")
		}
		for key := range item.Properties {
			kinds := item.Dependencies[key]
			refused := strings.Contains(p.check(t, table{key: "1"}, least), key+" is not for the kind")
			assert.Equal(t, kinds != nil && !slices.Contains(kinds.Properties["kind"].Enum, kind), refused, "%s of %s", key, kind)
		}
	}
}

func TestOverrideAndRemoveLiftTheRequiredKeys(t *testing.T) {
	_, schemas := enterProbe(t)
	testkit.Write(t, testkit.Files{"probe/recipes/a.toml": "r = {inputs = {box = 1}, output = 'box'}"})
	require.Len(t, schemas["change"].AnyOf, 2)
	for name, id := range map[string]string{"item": "ring", "recipe": "r", "mob": "m"} {
		assert.Equal(t, "#/definitions/change", schemas[name].If.Ref)
		assert.Empty(t, schemas[name].Required)
		for _, change := range schemas["change"].AnyOf {
			assert.Empty(t, place{places[name].file, "[" + id + "]\n%s", table{change.Required[0]: "true"}}.check(t))
		}
	}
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
	assert.Len(t, rules, 6)
	for _, rule := range rules {
		assert.FileExists(t, "new/"+rule[1])
	}
}
