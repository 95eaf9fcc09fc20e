package engine

// MobDef defines a mob template for [NewGameRules].
type MobDef struct {
	ID    string
	Name  string // the ID if empty
	Stats EntityStats
	Look  Look
	Extra Table      // free-form, for scripts
	Drops []DropSpec // left on the ground at its death

	// Each hook gets the Call's Entity.
	OnTick Hook
	OnDie  Hook // while the mob is still in the world
}

// A MobTemplate is a kind of mob. Templates from one [GameRules] compare with ==.
type MobTemplate struct{ def *mobDef }

type mobDef struct {
	MobDef
	known bool
	drops []drop
}

// ID returns the template's ID, which is also the name of each mob made from it.
func (t MobTemplate) ID() string { return t.def.ID }

// Name returns the name to show to players.
func (t MobTemplate) Name() string { return t.def.Name }

// Stats returns the base stats of such a mob.
func (t MobTemplate) Stats() EntityStats { return t.def.Stats }

// Drops returns what such a mob leaves on the ground.
func (t MobTemplate) Drops() []DropSpec { return dropSpecs(t.def.drops) }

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
