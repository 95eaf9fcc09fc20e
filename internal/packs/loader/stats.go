package loader

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

const statFolder = "stats"

var statKeys = definitionTable(schema.Table{Name: "stat", Class: "StatDef", Help: "A stat that every player has. With a max it is a gauge."},
	key("base", "A stat's value before effects; 0 by default.", numberIn(-engine.MaxStat, engine.MaxStat),
		func(d *engine.StatDef) *float64 { return &d.Base }).replaces("max", "regeneration"),
	key("max", "Makes it a gauge, which starts full. Effects know this as max_ID.", optional(aStat),
		func(d *engine.StatDef) *engine.Optional[int] { return &d.Max }).replaces("base"),
	key("regeneration", "What a gauge gains each tick; negative drains it. Effects know this as ID_regeneration.", numberIn(-engine.MaxStat, engine.MaxStat),
		func(d *engine.StatDef) *float64 { return &d.Regeneration }),
	key("public", "Other players may see it.", aFlag,
		func(d *engine.StatDef) *bool { return &d.Public }),
	key("hide_full", "A gauge is not drawn while it is full.", aFlag,
		func(d *engine.StatDef) *bool { return &d.HideFull }),
	nameKey(func(d *engine.StatDef) *string { return &d.Name }),
	key("color", `The colour of a gauge's bar: "#80c0ff", "#8cf" or a CSS name such as "teal".`, aColor,
		func(d *engine.StatDef) *string { return &d.Look.Color }),
	extraKey(func(d *engine.StatDef) *engine.Table { return &d.Extra }),
)

func readStat(f *fields, id string, def *engine.StatDef) {
	def.ID = id
	statKeys.readInto(f, def)
}

// someStats is a number by the name of a stat. Editors are told the engine's own, in the words of a mob's keys.
var someStats = func() schema.Type {
	own := map[string]any{}
	for _, name := range engine.StatNames() {
		own[name] = map[string]any{"type": schema.Number, "description": mobKeys.Key(name).Help}
	}
	return schema.Type{Base: schema.Object, Elem: &aNumber.Type, Keywords: map[string]any{"properties": own}}
}()

// packStats returns the definition behind each name that packs have added to a player's stats.
func (b *builder) packStats() map[string]*definition {
	byName := map[string]*definition{}
	for _, def := range b.stats.inOrder() {
		stat := engine.StatDef{ID: def.id}
		if def.node.Get("max") != nil {
			stat.Max = engine.Some(0)
		}
		for _, name := range stat.StatNames() {
			byName[name] = def
		}
	}
	return byName
}

// An effectReader reads effects once the stats are known.
type effectReader struct {
	*builder
	added map[string]*definition
}

// read makes one function of add and multiply. An effect pays for the packs' stats only if it may change them.
func (r effectReader) read(f *fields, id string, def *engine.EffectDef) {
	add, addsToPacks := r.readStats(f, id, "add")
	multiply, multipliesPacks := r.readStats(f, id, "multiply")
	def.ID = id
	effectKeys.readInto(f, def)
	switch apply := f.node.Get("apply"); {
	case apply == nil && (addsToPacks || multipliesPacks):
		def.ApplyAll = engine.AddThenMultiplyAll(add, multiply)
	case apply == nil:
		def.Apply = engine.AddThenMultiply(add, multiply)
	case apply.Kind == diag.Function && len(add)+len(multiply) > 0:
		f.errorf(f.node.Pos, "give either apply, or add and multiply, not both")
	case len(r.added) > 0:
		def.ApplyAll, _ = anApplyAll.read(f, apply, "apply")
	default:
		def.Apply, _ = anApply.read(f, apply, "apply")
	}
}

var (
	anApply    = functionAs("Apply", scripting.Function.AsApply)
	anApplyAll = functionAs("Apply", scripting.Function.AsApplyAll)
)

func (r effectReader) readStats(f *fields, effect, key string) (stats map[string]float64, hasAdded bool) {
	own := engine.StatNames()
	stats = map[string]float64{}
	for _, entry := range f.entries(f.node.Get(key), key) {
		name := entry.Key
		switch gone, removed := r.stats.removed[name]; {
		case slices.Contains(own[:], name):
		case r.added[name] != nil:
			hasAdded = true
			r.effects.byID[effect].authorOf(key).noteUse(r.stats, r.added[name], entry.Pos)
		case r.stats.byID[name] != nil:
			f.errorf(entry.Pos, "%q is a gauge, so effects change max_%[1]s or %[1]s_regeneration", name)
		case removed:
			f.errorf(entry.Pos, "the stat %q was removed at %v", name, gone.pos)
		case !r.mayBeHidden(name):
			f.errorf(entry.Pos, "unknown stat %q%s", name, suggest.Choices(name, append(own[:], slices.Sorted(maps.Keys(r.added))...)))
		}
		stats[name], _ = f.asNumber(entry.Value, name)
	}
	return stats, hasAdded
}

// mayBeHidden reports whether a stat may be defined in a file that could not be read.
func (r effectReader) mayBeHidden(name string) bool {
	return r.set.gaps.mayHide(strings.TrimSuffix(strings.TrimPrefix(name, "max_"), "_regeneration"))
}

// The first release did not read stats/, so a pack may keep other things there. Those get a warning at most.

var (
	statSigns    = []string{"base", "max", "regeneration", "public", overrideKey, removeKey}
	statSignText = regexp.MustCompile(`(?i)\b(` + strings.Join(statSigns, "|") + `)\W*[=:]`)
)

// holdsStats reports whether a file in stats/ is meant to define some, even if it has mistakes.
func (s *Source) holdsStats(file string) bool {
	text, problems := s.ReadText(file)
	if len(problems) > 0 && problems[0].Pos.Line > 0 { // it is not UTF-8
		data, _ := fs.ReadFile(s.FS, file)
		text = strings.ReplaceAll(string(data), "\x00", "")
	}
	if IsLua(file) {
		return strings.Contains(text, "sandbox.stat")
	}
	root, _ := tomltree.Parse(file, text)
	if root.Broken {
		return statSignText.MatchString(text)
	}
	return len(problems) == 0 && len(root.Fields) == 0 || slices.ContainsFunc(root.Fields, isLikeStat)
}

// isLikeStat reports whether a table has a key that only a stat would, perhaps misspelt, or none that a stat lacks.
func isLikeStat(field diag.Field) bool {
	onlyKnown := field.Value.Kind == diag.Table
	for _, inner := range field.Value.Fields {
		_, misspelt := suggest.Closest(inner.Key, slices.Values(statSigns))
		known := slices.Contains(statKeys.names, inner.Key)
		if slices.Contains(statSigns, inner.Key) || misspelt && !known {
			return true
		}
		onlyKnown = onlyKnown && known
	}
	return onlyKnown
}
