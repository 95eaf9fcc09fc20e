package engine

import (
	"math"
)

// EntityStats are the numbers that say what an entity can do.
type EntityStats struct {
	Attack       int
	Defense      int
	MaxHP        int
	Speed        float64 // blocks a tick
	Regeneration float64 // HP a tick
	Reach        float64 // blocks
}

// RawStats are stats as an effect changes them, before they are rounded and clamped.
type RawStats struct {
	Attack, Defense, MaxHP, Speed, Regeneration, Reach float64
}

// StatNames returns the names of the stats in content and JSON, in the order of [RawStats.Fields].
func StatNames() [6]string {
	return [...]string{"attack", "defense", "max_hp", "speed", "regeneration", "reach"}
}

// Fields returns a pointer to each stat, for code that treats them all alike.
func (s *RawStats) Fields() [6]*float64 {
	return [...]*float64{&s.Attack, &s.Defense, &s.MaxHP, &s.Speed, &s.Regeneration, &s.Reach}
}

// Apply returns the stats under the effects, applied in order. After each, stats are clamped to
// ±[MaxStat] and whole-number ones rounded down. After the last, max HP is at least 1, and attack,
// defense, speed and reach at least 0. The error is the first effect's that fails.
func (s EntityStats) Apply(effects ...Modifier) (EntityStats, error) {
	all := allStats{own: s}
	for _, effect := range effects {
		var err error
		all, _, err = all.step(effect)
		if err != nil {
			return EntityStats{}, err
		}
	}
	return all.own.floored(), nil
}

// allStats are the engine's own stats, and the packs', which are nil while they are at their bases.
type allStats struct {
	own   EntityStats
	packs []float64
}

// step applies one effect of several, and returns the script steps that it took.
// On an error the stats come back as they were.
func (s allStats) step(m Modifier) (allStats, int64, error) {
	if !m.Effect.Known() {
		return s, 0, nil
	}
	raw, packs, steps, err := m.Effect.def.apply(s.own.raw(), s.packs, m.Value)
	if err != nil {
		return s, steps, asRejection(err)
	}
	for i, stat := range raw.Fields() {
		if math.IsNaN(*stat) {
			return s, steps, reject(ScriptError, "effect %q made %s NaN", m.Effect.ID(), StatNames()[i])
		}
	}
	return allStats{raw.rounded(), packs}, steps, nil
}

// rounded takes stats that are not NaN.
func (s RawStats) rounded() EntityStats {
	for _, stat := range s.Fields() {
		*stat = unsignedZero(min(max(*stat, -MaxStat), MaxStat))
	}
	return EntityStats{
		Attack: int(math.Floor(s.Attack)), Defense: int(math.Floor(s.Defense)), MaxHP: int(math.Floor(s.MaxHP)),
		Speed: s.Speed, Regeneration: s.Regeneration, Reach: s.Reach,
	}
}

func (s EntityStats) raw() RawStats {
	return RawStats{float64(s.Attack), float64(s.Defense), float64(s.MaxHP), s.Speed, s.Regeneration, s.Reach}
}

func (s EntityStats) floored() EntityStats {
	s.Attack = max(s.Attack, 0)
	s.Defense = max(s.Defense, 0)
	s.MaxHP = max(s.MaxHP, 1)
	s.Speed = max(s.Speed, 0)
	s.Regeneration = unsignedZero(s.Regeneration)
	s.Reach = max(s.Reach, 0)
	return s
}

// checkAsBase reports each stat that an entity cannot start from.
func (s EntityStats) checkAsBase(report func(stat, problem string)) {
	raw := s.raw()
	least := RawStats{MaxHP: 1, Regeneration: -MaxStat}
	for i, name := range StatNames() {
		if problem := rangeProblem(name, *raw.Fields()[i], *least.Fields()[i], MaxStat); problem != "" {
			report(name, problem)
		}
	}
}

func (s EntityStats) table() Table {
	raw := s.raw()
	fields := [6]field{}
	for i, name := range StatNames() {
		fields[i] = field{name, Number(*raw.Fields()[i])}
	}
	return tableOf(fields[:]...)
}

// rangeProblem says why a named number is not from least to most, or returns "".
func rangeProblem[N int | float64](name string, n, least, most N) string {
	if n >= least && n <= most {
		return ""
	}
	return name + " is " + numberText(float64(n)) + "; it must be from " + numberText(float64(least)) + " to " + numberText(float64(most))
}

// checkRange is rangeProblem as a rejection.
func checkRange[N int | float64](name string, n, least, most N) error {
	if problem := rangeProblem(name, n, least, most); problem != "" {
		return reject(BadRequest, "%s", problem)
	}
	return nil
}
