package engine

import (
	"iter"
	"slices"
)

// An ownEffect lasts its Duration from the tick since, so that waiting changes nothing.
type ownEffect struct {
	TimedEffect
	since int64
}

// runsDown reports whether ticks shorten the effect.
func (o ownEffect) runsDown() bool { return o.Duration < TillDeath && o.Effect.Known() }

func (o ownEffect) at(now int64) TimedEffect {
	if o.runsDown() {
		o.Duration -= Duration(now - o.since)
	}
	return o.TimedEffect
}

// Effects returns the entity's own effects, oldest first, without those of its gear.
func (e Entity) Effects() []TimedEffect {
	effects := make([]TimedEffect, len(e.effects))
	for i, own := range e.effects {
		effects[i] = own.at(e.now)
	}
	return effects
}

// AddEffect gives the entity an effect. One that it already has keeps its place and the longer
// duration. The error is a [*Rejection], which may come from a script.
func (e Entity) AddEffect(effect TimedEffect) (Entity, error) {
	changed := e
	added, err := changed.addEffect(effect)
	if added {
		err = changed.restat(stopAtFailure)
	}
	if err != nil {
		return e, err
	}
	return changed, nil
}

// RemoveEffects drops the entity's own effects that match; those of worn gear stay.
// A remaining effect whose script now fails is passed over.
func (e Entity) RemoveEffects(match func(TimedEffect) bool) Entity {
	if len(e.removeEffects(match)) > 0 {
		e.restatLeniently()
	}
	return e
}

// addEffect reports whether the effect is new, in which case the caller must restat.
func (e *Entity) addEffect(effect TimedEffect) (added bool, err error) {
	effect.Modifier, err = effect.checked()
	if err != nil {
		return false, err
	}
	if err := effect.Duration.check(); err != nil {
		return false, err
	}
	switch i := slices.IndexFunc(e.effects, func(own ownEffect) bool { return own.Modifier == effect.Modifier }); {
	case i >= 0:
		effect.Duration = max(effect.Duration, e.effects[i].at(e.now).Duration)
		e.effects = slices.Clone(e.effects)
		e.effects[i] = ownEffect{effect, e.now}
		return false, nil
	case len(e.effects) >= MaxEffects:
		return false, reject(BadRequest, "%s already has %d effects, which is the limit", e.ID(), MaxEffects)
	}
	e.effects = slices.Concat(e.effects, []ownEffect{{effect, e.now}})
	return true, nil
}

// removeEffects returns what it removed. If that is anything, the caller must restat.
func (e *Entity) removeEffects(match func(TimedEffect) bool) (removed []Modifier) {
	var kept []ownEffect
	for _, own := range e.effects {
		if match(own.at(e.now)) {
			removed = append(removed, own.Modifier)
		} else {
			kept = append(kept, own)
		}
	}
	e.effects = kept
	return removed
}

// modifiers yields what acts on the entity, in order: its own effects, then each piece of gear's
// own effects and enchantments.
func (e *Entity) modifiers() iter.Seq[Modifier] {
	return func(yield func(Modifier) bool) {
		for _, own := range e.effects {
			if !yield(own.Modifier) {
				return
			}
		}
		for worn := range e.gear.worn() {
			for _, effect := range worn.item.def.effects {
				if !yield(effect.Modifier) {
					return
				}
			}
			for _, enchantment := range worn.enchantments() {
				if !yield(enchantment) {
					return
				}
			}
		}
	}
}

// An effectJudge sees the cost and the failure, if any, of each effect applied. It returns an error
// to give up, or nil to go on; an effect that failed is then passed over.
type effectJudge func(steps int64, failure error) error

func stopAtFailure(_ int64, failure error) error { return failure }

// restat works out the stats again, and cuts HP to the new max. After an error the entity must be dropped.
func (e *Entity) restat(judge effectJudge) error {
	stats := allStats{own: e.BaseStats()}
	var total int64
	for modifier := range e.modifiers() {
		if total > MaxEffectSteps {
			break
		}
		changed, steps, failure := stats.step(modifier)
		total += effectSteps + steps
		if total > MaxEffectSteps && failure == nil {
			changed = stats
			failure = reject(ScriptLimit, "the effects on %s take more than the limit of %d steps together", e.ID(), MaxEffectSteps)
		}
		if err := judge(steps, failure); err != nil {
			return err
		}
		stats = changed
	}
	e.keepStats(new(stats.own.floored()), stats.packs, int32(min(total, 2*MaxEffectSteps)), false)
	return nil
}

func (e *Entity) noteScripted() {
	e.scripted = !e.isPlayer() && e.profile.template.def.OnTick.exists()
	for modifier := range e.modifiers() {
		e.scripted = e.scripted || modifier.Effect.def.OnTick.exists()
	}
}

// restatLeniently is restat for what must not fail, such as time and death. It returns the failures
// of the effects that it passed over.
func (e *Entity) restatLeniently() (failures []error) {
	_ = e.restat(func(_ int64, failure error) error { // this judge never gives up
		if failure != nil {
			failures = append(failures, failure)
		}
		return nil
	})
	return failures
}
