package engine

import (
	"cmp"
	"math"
	"slices"
)

// An ApplyFunc is how an effect of some strength changes stats. It must be pure, down to the script
// steps that it reports (0 for Go code), and safe for concurrent use. An error that is not a
// [*Rejection] counts as [ScriptError].
type ApplyFunc func(stats RawStats, value float64) (changed RawStats, steps int64, err error)

// AddThenMultiply returns the ApplyFunc that adds add times the effect's value to each stat, and then
// multiplies it. Both maps are keyed by [StatNames]; other keys are ignored.
func AddThenMultiply(add, multiply map[string]float64) ApplyFunc {
	var terms, factors [6]float64
	for i, name := range StatNames() {
		terms[i], factors[i] = add[name], 1
		if factor, ok := multiply[name]; ok {
			factors[i] = factor
		}
	}
	return func(stats RawStats, value float64) (RawStats, int64, error) {
		for i, stat := range stats.Fields() {
			*stat = finiteSum(*stat, terms[i], value) * factors[i]
		}
		return stats, 0, nil
	}
}

// finiteSum keeps a later factor of 0 from making NaN.
func finiteSum(stat, term, value float64) float64 {
	return min(max(stat+float64(term*value), -math.MaxFloat64), math.MaxFloat64)
}

// EffectDef defines an effect for [NewGameRules].
type EffectDef struct {
	ID    string
	Name  string    // the ID if empty
	Apply ApplyFunc // nil changes no stat
	Extra Table     // free-form, for scripts

	ApplyAll ApplyAllFunc // in place of Apply, for an effect that changes packs' stats

	// Each hook gets the Call's Entity and Value.
	OnAdd    Hook // when an entity gains the effect, but not when it is only prolonged or comes with gear
	OnTick   Hook // on each tick that the effect acts, also through worn gear
	OnExpire Hook // when its last tick has passed
}

// An Effect is a kind of change to an entity's stats. Effects from one [GameRules] compare with ==.
type Effect struct{ def *effectDef }

type effectDef struct {
	EffectDef
	known bool
	stats *statTable
}

// ID returns the effect's ID.
func (e Effect) ID() string { return e.def.ID }

// Name returns the name to show to players.
func (e Effect) Name() string { return e.def.Name }

// Extra returns the definition's free-form table.
func (e Effect) Extra() Table { return e.def.Extra }

// Known reports whether the rules define the effect. One that only a save names does nothing and does not run down.
func (e Effect) Known() bool { return e.def != nil && e.def.known }

// A Modifier is an effect at some strength. Two are the same effect when they are ==.
type Modifier struct {
	Effect Effect
	Value  float64
}

// A TimedEffect is a Modifier that an entity has, or that a consumable gives, for some time.
type TimedEffect struct {
	Modifier
	Duration Duration
}

// checked returns the modifier as a state may hold it.
func (m Modifier) checked() (Modifier, error) {
	if m.Effect.def == nil {
		return m, reject(UnknownEffect, "no effect is given")
	}
	if !finite(m.Value) {
		return m, reject(BadRequest, "value is %v; it must be a finite number", m.Value)
	}
	m.Value = unsignedZero(m.Value)
	return m, nil
}

func (m Modifier) table() Table {
	return Table{}.With("effect", String(m.Effect.ID())).With("value", Number(m.Value))
}

func (t TimedEffect) value() Value { return t.table().With("duration", t.Duration.value()) }

func modifiersValue(modifiers []Modifier) Value {
	return listOf(slices.Values(modifiers), func(m Modifier) Value { return m.table() })
}

func (r *GameRules) buildEffect(def EffectDef, _ reporter) Effect {
	def.Name = cmp.Or(def.Name, def.ID)
	if def.Apply == nil {
		def.Apply = AddThenMultiply(nil, nil)
	}
	return Effect{&effectDef{def, true, r.stats}}
}

// modifier resolves an effect that a request names.
func (r *GameRules) modifier(id string, value Optional[float64]) (Modifier, error) {
	effect, err := r.effects.find(id)
	if err != nil {
		return Modifier{}, err
	}
	return Modifier{effect, value.Or(1)}.checked()
}
