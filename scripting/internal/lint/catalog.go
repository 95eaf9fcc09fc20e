package lint

import (
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A kind is a sort of name that packs define, as messages call it.
type kind string

const (
	anItem       kind = "item"
	aRecipe      kind = "recipe"
	aMob         kind = "mob"
	anEffect     kind = "effect"
	aStat        kind = "stat"
	aTag         kind = "tag"
	anEvent      kind = "event"
	anExport     kind = "export"
	aRequestType kind = "request type"
	aDialog      kind = "dialog"
	aDataFile    kind = "data file"
	anEventField kind = "field of an event"
	aChangeField kind = "field of a change"
	aKind        kind = "kind"
	aDataKey     kind = "key of a data file"

	// These have no catalog under their own name, or are called something else in messages.
	anItemOrTag  kind = "item or tag"
	anEntityStat kind = "entity's stat"
	aStack       kind = "stack"
	aFilter      kind = "filter"
	aRequest     kind = "request"
)

const rulesPath = "sandbox.rules."

// sections are the kinds of the keys in sandbox.rules.
var sections = map[string]kind{"items": anItem, "recipes": aRecipe, "mobs": aMob, "effects": anEffect, "stats": aStat, "tags": aTag}

var engineEvents = []string{
	engine.EventDamage, engine.EventHeal, engine.EventDeath, engine.EventEffectExpired, engine.EventMined, engine.EventPlaced,
	engine.EventStored, engine.EventLooted, engine.EventCrafted, engine.EventConsumed, engine.EventDropped, engine.EventPickedUp,
	engine.EventFound, engine.EventUsed, engine.EventSaid, engine.EventScriptFailed, engine.EventOpenDialog,
	engine.NoticeBlockChanged, engine.NoticeMoved, engine.NoticePiled,
}

// Only a name that is close to one of these gets a warning, so the lists need not be complete.
var (
	eventFields  = []string{"actor", "amount", "at", "by", "cause", "effect", "event", "item", "pack", "target", "text", "to"}
	changeFields = []string{"amount", "at", "by", "cause", "from", "id", "target", "to"}
	entityKinds  = []string{"chest", "mob", "player"}
)

// A catalog is the names of one kind.
type catalog struct {
	names []string // for suggestions
	has   func(name string) bool
}

func listed(names []string) *catalog {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return &catalog{slices.Sorted(maps.Keys(set)), func(name string) bool { return set[name] }}
}

func idsOf[D interface{ ID() string }](defs []D) *catalog {
	var ids []string
	for _, def := range defs {
		ids = append(ids, def.ID())
	}
	return listed(ids)
}

// catalogsOf returns the catalogs that follow from the rules alone, which may be nil.
func catalogsOf(rules *engine.GameRules, aliases map[string]string) map[kind]*catalog {
	if rules == nil {
		return nil
	}
	var stats []string
	builtInStats := engine.StatNames()
	entityStats := builtInStats[:]
	for _, stat := range rules.Stats() {
		stats = append(stats, stat.ID)
		entityStats = append(entityStats, stat.StatNames()...)
	}
	items := idsOf(rules.Items(nil))
	isRequestType := func(name string) bool {
		_, found := rules.DescribeRequest(name)
		return found
	}
	return map[kind]*catalog{
		anItem:       {items.names, func(id string) bool { return items.has(id) || aliases[id] != "" }},
		aRecipe:      idsOf(rules.Recipes()),
		aMob:         idsOf(rules.MobTemplates()),
		anEffect:     idsOf(rules.Effects()),
		aStat:        listed(stats),
		anEntityStat: listed(entityStats),
		aTag:         listed(slices.Collect(maps.Keys(rules.Tags()))),
		aChangeField: listed(changeFields),
		aKind:        listed(slices.Concat(entityKinds, engine.ItemKindNames())),
		aRequestType: {rules.RequestTypes(), isRequestType},
	}
}
