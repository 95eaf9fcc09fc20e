package engine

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
func (e *Entity) keepStats(stats *EntityStats, steps int32, overdue bool) {
	e.stats = stats
	e.statSteps = steps
	e.overdue = overdue
	e.noteScripted()
	e.setHP(e.hp)
}

// restatLeniently is restat for what no effect may stop. Failures become events.
func (tx *Tx) restatLeniently(e *Entity) {
	limited := tx.world.config.revision.limitsApply()
	if limited && tx.stepsOf(effectsAccount) >= packShare*tx.limit.Steps && e.hasModifiers() {
		e.keepStats(e.stats, 0, true)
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
	Values  [6]float64 `json:"values"` // in the order of StatNames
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
	return s
}

// restat gives a loaded entity its stats, within the budget for loading. It never cuts HP on a guess.
func (l *loader) restat(e *Entity, saved *savedStats) {
	c := l.world.config
	spent := l.effectSteps > c.perLoad.Steps
	switch {
	case !c.revision.limitsApply():
		e.restatLeniently()
	case saved != nil && (saved.Overdue || l.sameRules):
		e.keepStats(l.stats(saved), saved.Steps, saved.Overdue)
	case !spent || !e.hasModifiers():
		e.restatLeniently()
		l.effectSteps += e.paidSteps()
	case saved != nil:
		e.keepStats(l.stats(saved), 0, true)
	default:
		stats := e.BaseStats()
		stats.MaxHP = max(stats.MaxHP, e.hp)
		e.keepStats(&stats, 0, true)
	}
}

func (l *loader) stats(saved *savedStats) *EntityStats {
	var raw RawStats
	for i, stat := range raw.Fields() {
		*stat = saved.Values[i]
	}
	l.ok(checkRange("steps", int(saved.Steps), 0, 2*MaxEffectSteps))
	return new(raw.rounded().floored())
}
