package loader

import (
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/colors"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A valueType is what a key may hold, with the way from a pack's file to a T, and from a T to players.
// Its range and its references are the engine's to enforce; see fields.blame.
type valueType[T any] struct {
	schema.Type
	read func(f *fields, n *diag.Node, what string) (T, bool) // reports a faulty value, and returns false
	show func(T) engine.Value                                 // needed only by keys that are shown
}

var (
	aText = valueType[string]{schema.Type{Base: schema.String}, (*fields).asText,
		func(text string) engine.Value { return engine.String(text) }}
	aFlag = valueType[bool]{schema.Type{Base: schema.Boolean}, (*fields).asFlag,
		func(flag bool) engine.Value { return engine.Bool(flag) }}
	aNumber   = numberIn(0, 0)
	aColor    = valueType[string]{aText.Type, (*fields).asColor, aText.show}
	anyTable  = valueType[engine.Table]{Type: schema.Type{Base: schema.Object}, read: (*fields).asData}
	aKind     = valueType[engine.ItemKind]{kindType, (*fields).asKind, showName[engine.ItemKind]}
	aDuration = valueType[engine.Duration]{durationType, (*fields).asDuration, showName[engine.Duration]}

	kindType     = schema.Type{Base: schema.String, Choices: engine.ItemKindNames(), Lua: "sandbox.ItemKind"}
	durationType = schema.Type{Lua: "sandbox.Duration", ShownAs: schema.String, Keywords: map[string]any{"anyOf": []map[string]any{
		{"type": schema.Integer, "minimum": 1, "maximum": int64(engine.MaxWhole)},
		{"enum": durationNames},
	}}}
	durationNames = []string{engine.TillDeath.String(), engine.Permanent.String()}
)

func showName[T interface{ String() string }](value T) engine.Value {
	return engine.String(value.String())
}

func wholeIn(least, most float64) valueType[int] {
	return valueType[int]{schema.Type{Base: schema.Integer, Min: least, Max: most}, (*fields).asWhole,
		func(n int) engine.Value { return engine.Number(n) }}
}

func numberIn(least, most float64) valueType[float64] {
	return valueType[float64]{schema.Type{Base: schema.Number, Min: least, Max: most}, (*fields).asNumber,
		func(n float64) engine.Value { return engine.Number(n) }}
}

// idOf is the ID of a definition of some sort, such as "item".
func idOf(noun string) valueType[string] {
	t := aText
	t.Refers = noun
	return t
}

// with adds a keyword of JSON Schema, for editors.
func (t valueType[T]) with(keyword string, value any) valueType[T] {
	keywords := map[string]any{keyword: value}
	maps.Copy(keywords, t.Keywords)
	t.Keywords = keywords
	return t
}

// optional is t for a field that tells a zero from a key that is left out.
func optional[T any](t valueType[T]) valueType[engine.Optional[T]] {
	read := func(f *fields, n *diag.Node, what string) (engine.Optional[T], bool) {
		value, ok := t.read(f, n, what)
		return engine.Some(value), ok
	}
	show := func(given engine.Optional[T]) engine.Value {
		value, _ := given.Get()
		return t.show(value)
	}
	return valueType[engine.Optional[T]]{t.Type, read, show}
}

// listOf keeps a place for each faulty entry, so that indexes stay true. An empty list is not shown.
func listOf[T any](entry valueType[T]) valueType[[]T] {
	read := func(f *fields, n *diag.Node, what string) (list []T, ok bool) {
		if !f.is(n, what, diag.List) {
			return nil, false
		}
		for _, item := range n.Items {
			value, _ := entry.read(f, item, "each entry of "+what)
			list = append(list, value)
		}
		return list, true
	}
	show := func(list []T) engine.Value {
		if len(list) == 0 {
			return nil
		}
		values := make([]engine.Value, len(list))
		for i, value := range list {
			values[i] = entry.show(value)
		}
		return engine.NewList(values...)
	}
	return valueType[[]T]{schema.Type{Base: schema.Array, Elem: &entry.Type}, read, show}
}

// tableOf is a table within another.
func tableOf[D any](t *table[D]) valueType[D] {
	read := func(f *fields, n *diag.Node, what string) (d D, ok bool) {
		inner := f.inner(n, what)
		if inner == nil {
			return d, false
		}
		d = t.read(inner, d)
		inner.finish()
		return d, true
	}
	show := func(d D) engine.Value { return t.show(&d, engine.Table{}) }
	return valueType[D]{schema.Type{Base: schema.Object, Table: &t.Table}, read, show}
}

// functionAs is a Lua function, whose type has a name in the typings. The label that convert gets
// names it in the profile, as in "poison: apply".
func functionAs[T any](luaType string, convert func(function scripting.Function, label string) T) valueType[T] {
	read := func(f *fields, n *diag.Node, what string) (none T, ok bool) {
		function, ok := n.Script.(scripting.Function)
		if !ok {
			f.reject(n, "%s must be a function, in a .lua file, not %s", what, describe(n))
			return none, false
		}
		return convert(function, f.subject+what), true
	}
	return valueType[T]{Type: schema.Type{Base: schema.Function, Lua: "sandbox." + luaType}, read: read}
}

var (
	aHandler     = hookAs("Handler", scripting.Handler)
	aRequestHook = hookAs("RequestHook", scripting.RequestHook)
	aBlockHook   = hookAs("BlockHook", scripting.BlockHook)
	aMobHook     = hookAs("MobHook", scripting.MobHook)
	anEffectHook = hookAs("EffectHook", scripting.EffectHook)
)

func hookAs(luaType string, signature scripting.Signature) valueType[engine.Hook] {
	return functionAs(luaType, func(function scripting.Function, label string) engine.Hook { return function.AsHook(label, signature) })
}

// itemCounts is { item = count }.
var itemCounts = valueType[map[string]int]{
	Type: schema.Type{Base: schema.Object, Refers: "item", Elem: new(wholeIn(1, engine.MaxSlots*engine.MaxStackSize).Type)},
	read: (*fields).asCounts,
	show: func(counts map[string]int) engine.Value {
		var shown engine.Table
		for id, count := range counts {
			shown = shown.With(id, engine.Number(count))
		}
		return shown
	},
}

func (f *fields) asCounts(n *diag.Node, what string) (map[string]int, bool) {
	if len(n.Items) > 0 {
		f.reject(n, "%s must be a table of counts, as in { wood = 2, gel = 1 }, not a list", what)
		return nil, false
	}
	counts := map[string]int{}
	for _, entry := range f.entries(n, what) {
		counts[entry.Key], _ = f.asWhole(entry.Value, "the count of "+entry.Key)
	}
	return counts, true
}

func (f *fields) asKind(n *diag.Node, what string) (engine.ItemKind, bool) {
	kind, ok := engine.ParseItemKind(n.Text)
	if f.is(n, what, diag.String) && !ok {
		f.reject(n, "unknown kind %q%s", n.Text, suggest.Choices(n.Text, engine.ItemKindNames()))
	}
	return kind, ok
}

func (f *fields) asDuration(n *diag.Node, what string) (engine.Duration, bool) {
	if n.Kind != diag.String {
		ticks, ok := f.asWhole(n, what)
		return engine.Duration(min(int64(ticks), engine.MaxWhole+1)), ok
	}
	duration, ok := engine.ParseDuration(n.Text)
	if !ok {
		f.reject(n, `duration is %q; it must be a number of ticks, "till_death" or "permanent"%s`, n.Text, suggest.Hint(n.Text, slices.Values(durationNames)))
	}
	return duration, ok
}

func (f *fields) asColor(n *diag.Node, what string) (string, bool) {
	if !f.is(n, what, diag.String) {
		return "", false
	}
	color, err := colors.Parse(n.Text)
	if err != nil {
		f.reject(n, "color is %v", err)
	}
	return color, err == nil
}
