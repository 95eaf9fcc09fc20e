package engine

import "slices"

// Ticks, deaths and loads must work out stats, and no effect may stop them. So that no crowd of costly effects
// makes them long, each has a budget. An entity that the budget does not reach is overdue: it keeps the stats
// that it had, and later ticks bring it up to date. Being overdue is part of the state.

const (
	// freeEffectSteps is what one entity's effects may take without touching a budget. Ordinary ones stay below it.
	freeEffectSteps = 256
	// effectsAccount pays for the rest, on the ticks and deaths of one input request.
	effectsAccount = "*effects"
)

func (e *Entity) paidSteps() int64 { return max(int64(e.statSteps)-freeEffectSteps, 0) }

func (e *Entity) hasModifiers() bool {
	for range e.modifiers() {
		return true
	}
	return false
}

// keepStats stands in for restat, with stats that are known or that must do for now.
func (e *Entity) keepStats(stats *EntityStats, packStats []float64, steps int32, overdue bool) {
	e.stats = stats
	if e.extras != nil {
		e.keepPackStats(packStats)
		if e.withholds() && !e.bearsUnknown() {
			e.forgetWithheld()
		}
	}
	e.statSteps = steps
	e.overdue = overdue
	e.noteScripted()
	e.setHP(e.hp)
}

// restatLeniently is restat for what no effect may stop. Failures become events.
func (tx *Tx) restatLeniently(e *Entity) {
	limited := tx.world.config.revision.limitsApply()
	if limited && tx.stepsOf(effectsAccount) >= packShare*tx.limit.Steps && e.hasModifiers() {
		e.keepStats(e.stats, e.extras.get().packStats, 0, true)
		if tx.starve(effectsAccount) {
			tx.reportFailures(e.ID(), reject(ScriptLimit,
				"effects' scripts have used up this request's budget of steps (the setting script_steps), so the stats of %s and any others change on a later tick", e.ID()))
		}
		return
	}
	tx.reportFailures(e.ID(), e.restatLeniently()...)
	tx.world.work += int64(e.statSteps)
	if limited && e.paidSteps() > 0 {
		tx.accountOf(effectsAccount).Steps += e.paidSteps()
	}
}

// savedStats are written only where a load could not work them out again: for an overdue entity, and for
// each costly one in a world that has more of them than a load's budget pays for.
type savedStats struct {
	Values  [6]float64 `json:"values"`         // in the order of StatNames
	Packs   savedTable `json:"packs,omitzero"` // by name
	Steps   int32      `json:"steps,omitzero"`
	Overdue bool       `json:"overdue,omitzero"`
}

// statsToSave reports whether a save must hold the stats of costly entities, and whether it holds any stats.
func (w *WorldState) statsToSave() (costly, some bool) {
	var steps int64
	look := func(e *Entity) {
		steps += e.paidSteps()
		some = some || e.overdue
	}
	for _, e := range w.entities.byArrival.All() {
		look(e)
	}
	for _, e := range w.absent.All() {
		look(e)
	}
	costly = w.config.revision.limitsApply() && steps > w.config.perLoad.Steps
	return costly, costly || some
}

func (e *Entity) savedStats(costly bool) *savedStats {
	if !e.overdue && (!costly || e.paidSteps() == 0) {
		return nil
	}
	s := &savedStats{Steps: e.statSteps, Overdue: e.overdue}
	raw := e.stats.raw()
	for i, stat := range raw.Fields() {
		s.Values[i] = *stat
	}
	s.Packs.Table = e.withPackStats(Table{})
	return s
}

// restat gives a loaded entity its stats. What a missing pack's effects had added to its HP and gauges is kept for that pack's return.
func (l *loader) restat(e *Entity, saved *savedStats) {
	incomplete := l.revision.mendsOnLoad() && e.bearsUnknown()
	if !incomplete {
		e.restoreWithheld()
	}
	loaded := *e
	l.restatWithinBudget(e, saved)
	if incomplete {
		e.withhold(&loaded)
	}
}

// restatWithinBudget never cuts HP or a gauge on a guess.
func (l *loader) restatWithinBudget(e *Entity, saved *savedStats) {
	c := l.world.config
	spent := l.effectSteps > c.perLoad.Steps
	switch {
	case !c.revision.limitsApply():
		e.restatLeniently()
	case saved != nil && (saved.Overdue || l.sameRules):
		e.keepStats(l.stats(saved), l.packStats(saved.Packs.Table), saved.Steps, saved.Overdue)
	case !spent || !e.hasModifiers():
		e.restatLeniently()
		l.effectSteps += e.paidSteps()
	case saved != nil:
		e.keepStats(l.stats(saved), l.packStats(saved.Packs.Table), 0, true)
	default:
		stats := e.BaseStats()
		stats.MaxHP = max(stats.MaxHP, e.hp)
		packStats := l.packStats(Table{})
		for _, g := range e.extras.get().gauges {
			if i, known := l.rules.stats.gauges[g.id]; known {
				packStats[i] = max(packStats[i], float64(g.value))
			}
		}
		e.keepStats(&stats, packStats, 0, true)
	}
}

func (l *loader) packStats(saved Table) []float64 {
	values := slices.Clone(l.rules.stats.base)
	for i, name := range l.rules.stats.names {
		if n, ok := saved.Field(name).(Number); ok {
			values[i] = min(max(float64(n), -MaxStat), MaxStat)
		}
	}
	return values
}

func (l *loader) stats(saved *savedStats) *EntityStats {
	var raw RawStats
	for i, stat := range raw.Fields() {
		*stat = saved.Values[i]
	}
	l.ok(checkRange("steps", int(saved.Steps), 0, 2*MaxEffectSteps))
	return new(raw.rounded().floored())
}
