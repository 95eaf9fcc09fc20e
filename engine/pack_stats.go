package engine

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// StatDef defines a stat that every player has, for [NewGameRules]. With a Max it is a gauge instead: a whole number
// from 0 up that starts full and regenerates as HP does, with the two stats "max_ID" and "ID_regeneration".
type StatDef struct {
	ID           string
	Name         string // the ID if empty
	Base         float64
	Max          Optional[int]
	Regeneration float64 // of a gauge, each tick
	Public       bool    // other players may see it
	HideFull     bool    // a gauge is not drawn while it is full
	Look         Look
	Extra        Table // free-form, for scripts
}

// StatNames returns the one name that a stat has among a player's stats, or a gauge's two.
func (d StatDef) StatNames() []string {
	if d.Max.given {
		return []string{"max_" + d.ID, d.ID + "_regeneration"}
	}
	return []string{d.ID}
}

// A statTable is the packs' stats under one set of rules.
type statTable struct {
	defs   []StatDef // in order of ID
	names  []string
	base   []float64
	index  map[string]int // into names and base
	gauges map[string]int // the index of each one's max, which its regeneration follows
}

var noStats statTable

func (t *statTable) get() *statTable { return cmp.Or(t, &noStats) }

// Stats returns the stats and gauges that packs define, in order of ID.
func (r *GameRules) Stats() []StatDef { return slices.Clone(r.stats.defs) }

func buildStats(defs []StatDef, report reporter) *statTable {
	t := &statTable{index: map[string]int{}, gauges: map[string]int{}}
	checked := catalog[StatDef]{noun: "stat"}
	fill(&checked, defs, report, func(d StatDef) string { return d.ID }, checkStat)
	t.defs = checked.all()
	own := StatNames()
	for _, def := range t.defs {
		report := report.at("stats", def.ID)
		if def.Max.given {
			t.gauges[def.ID] = len(t.names)
			t.base = append(t.base, float64(def.Max.value), unsignedZero(def.Regeneration))
		} else {
			t.base = append(t.base, unsignedZero(def.Base))
		}
		for _, name := range def.StatNames() {
			if _, taken := t.index[name]; taken || slices.Contains(own[:], name) {
				report.errorf("there is already a stat called %q", name)
			}
			t.index[name] = len(t.names)
			t.names = append(t.names, name)
		}
		if len(t.names) > MaxStats {
			report.errorf("packs may add at most %d stats, with two for each gauge", MaxStats)
			break
		}
	}
	return t
}

func checkStat(def StatDef, report reporter) StatDef {
	def.Name = cmp.Or(def.Name, def.ID)
	def.Look.check(report)
	report.ok(checkRange("base", def.Base, -MaxStat, MaxStat), "base")
	report.ok(checkRange("regeneration", def.Regeneration, -MaxStat, MaxStat), "regeneration")
	report.inRange("max", def.Max.value, 0, MaxStat)
	if def.Max.given && def.Base != 0 {
		report.at("base").errorf("give either base, for a stat, or max, for a gauge, not both")
	} else if !def.Max.given && def.Regeneration != 0 {
		report.at("regeneration").errorf("regeneration is only for a gauge, which has a max")
	}
	return def
}

// A StatSheet is all of an entity's stats, the packs' included, as one effect changes them. A mob has no stats
// of packs: its sheet starts from their bases, and what is written to them is dropped.
type StatSheet struct {
	RawStats
	table  *statTable
	values []float64
}

// Stat returns the stat with a name, to read or write, or nil if there is none.
func (s *StatSheet) Stat(name string) *float64 {
	if i, ok := s.table.get().index[name]; ok {
		return &s.values[i]
	}
	names := StatNames()
	if i := slices.Index(names[:], name); i >= 0 {
		return s.Fields()[i]
	}
	return nil
}

// Names returns those of [StatNames], and then those of the packs' stats.
func (s *StatSheet) Names() []string {
	names := StatNames()
	return slices.Concat(names[:], s.table.get().names)
}

// Clone returns a sheet that shares nothing writable with this one.
func (s *StatSheet) Clone() StatSheet { return StatSheet{s.RawStats, s.table, slices.Clone(s.values)} }

// Equal reports whether two sheets have the same stats.
func (s *StatSheet) Equal(other *StatSheet) bool {
	return s.RawStats == other.RawStats && s.table == other.table && slices.Equal(s.values, other.values)
}

// An ApplyAllFunc is an [ApplyFunc] that may also change packs' stats. It must not keep the sheet.
type ApplyAllFunc func(stats *StatSheet, value float64) (steps int64, err error)

// AddThenMultiplyAll is [AddThenMultiply] for the packs' stats too.
func AddThenMultiplyAll(add, multiply map[string]float64) ApplyAllFunc {
	add, multiply = maps.Clone(add), maps.Clone(multiply)
	return func(stats *StatSheet, value float64) (int64, error) {
		for name, term := range add {
			if stat := stats.Stat(name); stat != nil {
				*stat = finiteSum(*stat, term, value)
			}
		}
		for name, factor := range multiply {
			if stat := stats.Stat(name); stat != nil {
				*stat *= factor
			}
		}
		return 0, nil
	}
}

// apply runs one effect. It takes the packs' stats, which are nil for their bases, and never writes them.
func (d *effectDef) apply(raw RawStats, packStats []float64, value float64) (RawStats, []float64, int64, error) {
	if d.ApplyAll == nil {
		raw, steps, err := d.Apply(raw, value)
		return raw, packStats, steps, err
	}
	if packStats == nil {
		packStats = d.stats.base
	}
	sheet := &StatSheet{raw, d.stats, slices.Clone(packStats)}
	steps, err := d.ApplyAll(sheet, value)
	for i, stat := range sheet.values {
		if math.IsNaN(stat) && err == nil {
			err = reject(ScriptError, "effect %q made %s NaN", d.ID, d.stats.names[i])
		}
		sheet.values[i] = unsignedZero(min(max(stat, -MaxStat), MaxStat))
	}
	return sheet.RawStats, sheet.values, steps + int64(len(sheet.values)/4), err
}

// Stat returns any of the entity's stats by name, with every effect applied, and whether it has that one.
func (e Entity) Stat(name string) (float64, bool) {
	x := e.extras.get()
	sheet := StatSheet{e.stats.raw(), x.statTable, x.packStats}
	stat := sheet.Stat(name)
	return orZero(stat), stat != nil
}

// takeStatsOf gives a player who is new to some rules the packs' stats. The caller must restat.
func (e *Entity) takeStatsOf(rules *GameRules) {
	if len(rules.stats.defs) > 0 {
		x := e.editExtras()
		x.statTable, x.packStats = rules.stats, rules.stats.base
	}
}

// keepPackStats takes what the effects have made of the packs' stats, and cuts each gauge to its new max.
func (e *Entity) keepPackStats(values []float64) {
	table := e.extras.get().statTable
	if table == nil {
		return
	}
	if values == nil {
		values = table.base
	}
	values = slices.Clone(values)
	gauges := e.editGauges()
	for _, def := range table.defs {
		stat, isGauge := table.gauges[def.ID]
		if !isGauge {
			continue
		}
		values[stat] = max(math.Floor(values[stat]), 0)
		i, found := e.findGauge(def.ID)
		if !found {
			gauges = slices.Insert(gauges, i, gauge{id: def.ID, value: MaxStat, since: e.now})
			e.extras.gauges = gauges
		}
		gauges[i] = gauges[i].at(e.now).under(int(values[stat]), values[stat+1])
	}
	e.extras.packStats = values
}
