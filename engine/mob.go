package engine

import (
	"cmp"
	"slices"
	"strings"
)

// MobDef defines a mob template for [NewGameRules].
type MobDef struct {
	ID    string
	Name  string // the ID if empty
	Stats EntityStats
	Look  Look
	Extra Table      // free-form, for scripts
	Drops []DropSpec // left on the ground at its death
	Tags  []string
	Timer TimerSpec // armed whenever such a mob appears

	// Each hook gets the Call's Entity.
	OnTick  Hook
	OnDie   Hook // while the mob is still in the world
	OnTimer Hook // when its timer is due; a Number that it returns arms it again

	OnInteract Hook // on Interact; it gets the Call's Request, and returns the output
}

// A MobTemplate is a kind of mob. Templates from one [GameRules] compare with ==.
type MobTemplate struct{ def *mobDef }

type mobDef struct {
	MobDef
	known    bool
	drops    []drop
	wasTimed bool // a stand-in for a template that had a Timer
}

// ID returns the template's ID, which is also the name of each mob made from it.
func (t MobTemplate) ID() string { return t.def.ID }

// Name returns the name to show to players.
func (t MobTemplate) Name() string { return t.def.Name }

// Stats returns the base stats of such a mob.
func (t MobTemplate) Stats() EntityStats { return t.def.Stats }

// Drops returns what such a mob leaves on the ground.
func (t MobTemplate) Drops() []DropSpec { return dropSpecs(t.def.drops) }

// Tags returns the template's tags, in order.
func (t MobTemplate) Tags() []string { return slices.Clone(t.def.Tags) }

// Interactive reports whether such a mob answers [Interact].
func (t MobTemplate) Interactive() bool { return t.def.OnInteract.exists() }

// Look returns how such a mob is drawn.
func (t MobTemplate) Look() Look { return t.def.Look }

// Extra returns the definition's free-form table.
func (t MobTemplate) Extra() Table { return t.def.Extra }

// Known reports whether the rules define the template. A mob whose template only a save names is inert.
func (t MobTemplate) Known() bool { return t.def != nil && t.def.known }

// A Mob is an entity made from a template.
type Mob struct{ Entity }

// NewMob returns a mob at full HP that is in no world.
func NewMob(template MobTemplate, id string, at Position) Mob {
	return Mob{*newMob(template, id, at)}
}

func newMob(template MobTemplate, id string, at Position) *Entity {
	who := &profile{id: id, name: template.ID(), template: template, base: template.Stats()}
	return &Entity{profile: who, at: at, hp: who.base.MaxHP, stats: &who.base, scripted: template.def.OnTick.exists()}
}

// Template returns what the mob was made from.
func (m Mob) Template() MobTemplate { return m.profile.template }

// Spawn makes a mob from a template.
type Spawn struct {
	Mob string
	ID  string
	At  Position
}

// Type returns "spawn".
func (Spawn) Type() string { return "spawn" }

func (r Spawn) fields(c *codec) Request {
	required(c, "mob", &r.Mob, textFormat)
	required(c, "id", &r.ID, textFormat)
	required(c, "at", &r.At, positionFormat)
	return decoded(c, r)
}

func (r Spawn) handle(tx *Tx) (Value, error) {
	w := &tx.world
	template, err := w.config.rules.mobs.find(r.Mob)
	if err != nil {
		return nil, err
	}
	if err := w.checkFreeID(r.ID); err != nil {
		return nil, err
	}
	at, err := w.standable(r.At)
	if err != nil {
		return nil, err
	}
	tx.entered(w.admitMob(template, strings.Clone(r.ID), at)) // a script's ID may be a slice of a long string
	return nil, nil
}

func (w *WorldState) admitMob(template MobTemplate, id string, at Position) *Entity {
	mob := newMob(template, id, at)
	if due := w.due(template.def.Timer); due != 0 {
		mob.editExtras().due = due
	}
	w.admit(mob)
	return mob
}

// Remove takes a mob away, with no death and no drops, and reports whether it did. One that is dead or dying is left to that.
func (tx *Tx) Remove(id string) (removed bool, err error) {
	mob, err := tx.world.entity(id)
	switch {
	case err != nil:
		return false, err
	case mob.isPlayer():
		return false, reject(WrongKind, "%q is a player, and only a mob can be removed", id)
	case mob.hp == 0 || id == tx.doomed:
		return false, nil
	}
	tx.world.dismiss(mob)
	tx.ownerLeft(Owner{kind: anEntity, id: id}, Owner{})
	return true, nil
}

// Spawn makes a mob, and returns its ID, which is generated if id is empty.
func (tx *Tx) Spawn(mob, id string, at Position) (string, error) {
	if id == "" {
		id = tx.world.generateID(mob, at.Cell())
		tx.payWork()
	}
	_, err := Spawn{mob, id, at}.handle(tx)
	return id, err
}

func (r *GameRules) buildMob(def MobDef, report reporter) MobTemplate {
	def.Stats.checkAsBase(func(stat, problem string) { report.at(stat).errorf("%s", problem) })
	def.Look.check(report)
	def.Name, def.Stats = cmp.Or(def.Name, def.ID), def.Stats.floored()
	drops := r.buildDrops(def.Drops, report.at("drops"))
	def.Drops = nil
	def.Tags = r.enterTags(def.Tags, def.ID, Item{}, report)
	def.Timer.check(def.OnTimer, report)
	return MobTemplate{&mobDef{MobDef: def, known: true, drops: drops}}
}
