package engine

import (
	"maps"
	"slices"
)

// usesModding reports whether the world holds anything of packs' that format 1 cannot.
func (w *WorldState) usesModding() bool {
	uses := w.attachments.Map().Len() > 0
	for _, chest := range w.chests.All() {
		uses = uses || anyMarks(chest.Contents.slots...)
	}
	for _, pile := range w.ground.All() {
		uses = uses || anyMarks(pile.slots...)
	}
	for _, e := range w.entities.byArrival.All() {
		uses = uses || e.usesModding() || !w.blocks.isEmpty(e.at.Cell())
	}
	for _, e := range w.absent.All() {
		uses = uses || e.usesModding()
	}
	for _, entry := range w.queue.waiting.All() {
		uses = uses || entry.killer != nil || isModding(entry.request)
	}
	for _, pack := range w.packs.All() {
		uses = uses || pack.installed || pack.named.Len() > 0 || pack.data.holdsSeal()
		for _, timer := range pack.allTimers {
			uses = uses || isModding(timer.request)
		}
	}
	return uses
}

func (e *Entity) usesModding() bool {
	if !e.isPlayer() {
		return e.extras.holdsState()
	}
	return e.extras.holdsState() || anyMarks(e.cursor) || anyMarks(e.inventory.slots...) ||
		anyMarks(e.gear.weapon.slots...) || anyMarks(e.gear.armor.slots...) || anyMarks(e.gear.equipment.slots...)
}

func isModding(request Request) bool {
	switch request := request.(type) {
	case Custom:
		return request.Fields.holdsSeal()
	case Join:
		return request.hasMarks()
	case Action:
		return true
	case invalid:
		return false
	}
	return firstBuiltIn[request.Type()] == nil
}

func (w *WorldState) timedKinds() savedTimed {
	blocks, mobs := map[string]bool{}, map[string]bool{}
	for _, s := range w.blocks.strips.All() {
		for i, block := range s.palette {
			if def := block.get(); (def.wasTimed || def.Timer != TimerSpec{}) && s.uses(uint8(i+1)) {
				blocks[def.ID] = true
			}
		}
	}
	for _, e := range w.entities.byArrival.All() {
		if def := e.profile.template.def; def != nil && (def.wasTimed || def.Timer != TimerSpec{}) {
			mobs[def.ID] = true
		}
	}
	return savedTimed{slices.Sorted(maps.Keys(blocks)), slices.Sorted(maps.Keys(mobs))}
}
