package fuzz

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A theme is what one pack's files name. A game keeps mostly to one, so that the things of a pack meet each other.
type theme struct {
	isTarget  bool // the pack is the one under test, or a member of it
	unreached int  // lines
	topics    [len(topicPatterns)]bool

	items, mobs, effects, recipes, texts, fields []string
	requests                                     []engine.RequestDef
	numbers                                      []float64
}

type themes struct {
	byPack  map[string]*theme
	names   []string // of the packs, in load order
	target  *theme
	all     *theme
	weighed int // requests that had been sent then
}

// These only suggest values to try, so it does no harm that they also match in comments.
var (
	wordPattern   = regexp.MustCompile(`[\p{L}_][\p{L}\d_-]*`)
	textPattern   = regexp.MustCompile(`"([^"\\\n]{1,40})"|'([^'\\\n]{1,40})'`)
	numberPattern = regexp.MustCompile(`\b\d+(?:\.\d+)?\b`)
	fieldPattern  = regexp.MustCompile(`\breq(?:uest)?\.(\w+)`)
	sentPattern   = regexp.MustCompile(`\b(?:after|enqueue)\b[^\n]*(?:\n[^\n]*)??\btype\s*=\s*["']([^"']+)`)
)

func newThemes(set *loader.Set, target *loader.Source) *themes {
	t := &themes{byPack: map[string]*theme{}, weighed: -weighInterval}
	var everything strings.Builder
	texts := map[string]string{}
	for _, source := range set.Sources {
		texts[source.Name] = textOf(source)
		everything.WriteString(texts[source.Name])
	}
	requests := sendable(set.Rules, matches(sentPattern, everything.String()))
	for _, source := range set.Sources {
		t.names = append(t.names, source.Name)
		t.byPack[source.Name] = newTheme(set.Rules, requests, texts[source.Name])
	}
	for _, source := range set.WithMembers(target) {
		t.byPack[source.Name].isTarget = true
	}
	t.target = t.byPack[target.Name]
	t.all = newTheme(set.Rules, requests, everything.String())
	t.all.addEveryID(set.Rules, requests)
	return t
}

func textOf(source *loader.Source) string {
	var text strings.Builder
	for _, file := range slices.Sorted(maps.Keys(source.Files)) {
		if name := strings.ToLower(file); strings.HasSuffix(name, ".lua") || strings.HasSuffix(name, ".toml") {
			text.WriteString(source.Files[file] + "\n")
		}
	}
	return text.String()
}

// matches returns what the last group that matched holds in each match, sorted and once each.
func matches(pattern *regexp.Regexp, text string) (found []string) {
	for _, groups := range pattern.FindAllStringSubmatch(text, -1) {
		groups = slices.DeleteFunc(groups, func(group string) bool { return group == "" })
		found = append(found, groups[len(groups)-1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// sendable returns the packs' requests, but for those of the operator's that scripts send themselves. Such a
// request is a timer's or a follow-up's, and may trust its fields.
func sendable(rules *engine.GameRules, sentByScripts []string) (defs []engine.RequestDef) {
	for _, name := range rules.RequestTypes() {
		def, ofPack := rules.Request(name)
		isInternal := def.Operator && slices.Contains(sentByScripts, name)
		if ofPack && !isInternal {
			defs = append(defs, def)
		}
	}
	return defs
}

func newTheme(rules *engine.GameRules, requests []engine.RequestDef, text string) *theme {
	t := &theme{texts: matches(textPattern, text), fields: matches(fieldPattern, text), topics: topicsOf(text)}
	t.texts = slices.DeleteFunc(t.texts, func(text string) bool { return slices.Contains(engine.FieldTypes(), strings.TrimSuffix(text, "?")) })
	tags := rules.Tags()
	words := slices.Compact(slices.Sorted(slices.Values(slices.Concat(matches(wordPattern, text), t.texts))))
	for _, word := range words {
		t.items = appendKnown(t.items, word, rules.Item)
		t.mobs = appendKnown(t.mobs, word, rules.MobTemplate)
		t.effects = appendKnown(t.effects, word, rules.Effect)
		t.recipes = appendKnown(t.recipes, word, rules.Recipe)
		t.items = append(t.items, tags[word][:min(len(tags[word]), 3)]...)
	}
	for _, def := range requests {
		if _, named := slices.BinarySearch(words, def.Type); named {
			t.requests = append(t.requests, def)
		}
	}
	for _, digits := range matches(numberPattern, text) {
		if number, err := strconv.ParseFloat(digits, 64); err == nil {
			t.numbers = append(t.numbers, number)
		}
	}
	t.fields = slices.DeleteFunc(t.fields, func(name string) bool { return name == "type" || name == "actor" })
	return t
}

func appendKnown[T any](ids []string, id string, find func(string) (T, bool)) []string {
	if _, known := find(id); known {
		return append(ids, id)
	}
	return ids
}

// addEveryID brings in the things whose IDs scripts put together.
func (t *theme) addEveryID(rules *engine.GameRules, requests []engine.RequestDef) {
	t.items = idsOf(rules.Items(nil))
	t.mobs = idsOf(rules.MobTemplates())
	t.effects = idsOf(rules.Effects())
	t.recipes = idsOf(rules.Recipes())
	t.requests = requests
}

func idsOf[T interface{ ID() string }](things []T) (ids []string) {
	for _, thing := range things {
		ids = append(ids, thing.ID())
	}
	return ids
}

// ofFile takes the name that scripts know a file by.
func (t *themes) ofFile(file string) *theme {
	pack, _, _ := strings.Cut(file, "/")
	if own := t.byPack[pack]; own != nil {
		return own
	}
	return t.all
}

// weighInterval is how many requests pass before the packs' unreached lines are counted again.
const weighInterval = 5000

func (t *themes) weigh(coverage *scripting.Coverage, sent int) {
	if sent < t.weighed+weighInterval {
		return
	}
	t.weighed = sent
	for _, own := range t.byPack {
		own.unreached = 0
	}
	for file, lines := range coverage.Lines() {
		own := t.ofFile(file)
		for _, runs := range lines {
			if runs == 0 {
				own.unreached++
			}
		}
	}
}

// choose favours the packs under test, and among them those with lines that have not run.
func (t *themes) choose(d dice) *theme {
	return t.byPack[pickWeighted(d, t.names, func(name string) int {
		if own := t.byPack[name]; own.isTarget {
			return 20 + 4*min(own.unreached, 10)
		}
		return 2
	})]
}

// fromTheme picks mostly from the game's own theme, and else from all packs.
func fromTheme[T any](g *game, list func(*theme) []T) T {
	if own := list(g.theme); len(own) > 0 && g.chance(80) {
		return pick(g.dice, own)
	}
	return pick(g.dice, list(g.themes.all))
}

func (g *game) item() string   { return fromTheme(g, func(t *theme) []string { return t.items }) }
func (g *game) mob() string    { return fromTheme(g, func(t *theme) []string { return t.mobs }) }
func (g *game) effect() string { return fromTheme(g, func(t *theme) []string { return t.effects }) }
func (g *game) recipe() string { return fromTheme(g, func(t *theme) []string { return t.recipes }) }
func (g *game) literal() string {
	return fromTheme(g, func(t *theme) []string { return t.texts })
}

func (g *game) constant() float64 {
	return fromTheme(g, func(t *theme) []float64 { return t.numbers })
}
