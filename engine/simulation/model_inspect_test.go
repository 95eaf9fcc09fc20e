package simulation_test

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// An object is JSON that the engine's output must contain. More fields may be there.
type object = map[string]any

func (t *turn) inspect(r engine.Inspect) {
	id, byID := r.Target.Get()
	at, byPosition := r.At.Get()
	placed, isChest := t.chests[id]
	switch e := t.entity(id); {
	case byID && byPosition:
		t.need(false, engine.BadRequest)
	case byPosition:
		t.need(t.contains(at), engine.OutOfBounds)
		cell := cellOf(at)
		t.output = object{"block": orNull(t.blocks[cell]), "chest": orNull(t.chestAt(cell)), "ground": t.ground[cell].describe()}
		t.attached[cell].describeInto(t.output.(object))
	case !byID:
		t.output = object{
			"tick": t.ticks, "width": t.width, "height": t.height, "pending": len(t.queue),
			"players": t.sortedIDs(true), "mobs": t.sortedIDs(false),
		}
	case isChest:
		t.output = object{"id": id, "kind": "chest", "item": t.blocks[placed.Cell], "at": pair(corner(placed.Cell)), "slots": placed.Slots.describe()}
		t.attached[placed.Cell].describeInto(t.output.(object))
	case t.need(e != nil, engine.UnknownEntity):
		t.output = e.describe()
	}
}

func (w *world) sortedIDs(players bool) []string {
	ids := []string{}
	for _, e := range w.entities {
		if e.IsPlayer == players {
			ids = append(ids, e.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func (e *entity) describe() object {
	s, own := e.stats(), []object{}
	for _, effect := range e.Effects {
		duration, isWord := map[engine.Duration]any{engine.TillDeath: "till_death", engine.Permanent: "permanent"}[effect.Duration]
		if !isWord {
			duration = int64(effect.Duration)
		}
		own = append(own, object{"effect": effect.Effect, "value": effect.Value, "duration": duration})
	}
	o := object{"id": e.ID, "kind": "mob", "name": e.Name, "at": pair(e.At), "hp": e.HP, "effects": own, "stats": object{
		"attack": s.Attack, "defense": s.Defense, "max_hp": s.MaxHP, "speed": s.Speed, "regeneration": s.Regeneration, "reach": s.Reach,
	}}
	e.describeInto(o)
	for name, value := range e.packStats() {
		o["stats"].(object)[name] = value
	}
	if e.IsPlayer {
		o["gauges"] = e.gaugeValues()
		o["kind"], o["respawn"], o["cursor"] = "player", pair(e.Respawn), e.Cursor.describe()
		o["inventory"], o["equipment"] = e.Containers["inventory"].describe(), e.Containers["equipment"].describe()
		o["weapon"], o["armor"] = e.Containers["weapon"][0].describe(), e.Containers["armor"][0].describe()
	}
	return o
}

func (e *entity) gaugeValues() map[string]int {
	values := map[string]int{}
	for name, g := range e.gauges {
		values[name] = g.value
	}
	return values
}

// describeInto takes nil for an empty cell.
func (a *attachment) describeInto(o object) {
	o["data"], o["timer"] = nil, nil
	if a != nil {
		o["data"] = a.Notes.describe()
	}
	if a != nil && a.Due != 0 {
		o["timer"] = a.Due
	}
}

func (n notes) describe() any {
	if n == (notes{}) {
		return nil
	}
	byPack := object{}
	for i, pack := range packs {
		byPack[pack] = nil
		if n[i] != 0 {
			byPack[pack] = object{randomplay.DataKey: n[i]}
		}
	}
	return byPack
}

func (s stack) describe() any {
	if s.empty() {
		return nil
	}
	o := object{"item": s.Item, "count": s.Count, "label": orNull(s.Label), "bar": nil, "data": s.Notes.describe()}
	bar, hasBar := s.Bar.Get()
	if hasBar {
		o["bar"] = bar
	}
	if s.Slots.inUse() {
		o["slots"] = s.Slots.describe()
	}
	return o
}

func (row slots) describe() any {
	if row == nil {
		return nil
	}
	list := []any{}
	for _, s := range row {
		list = append(list, s.describe())
	}
	return list
}

func pair(p engine.Position) []float64 { return []float64{p.X, p.Y} }

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
