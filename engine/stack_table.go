package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// The fields of a stack's seal; see [Reader].
const (
	sealedData    = "data"
	sealedAsSaved = "as_saved"
)

var stackKeys = []string{"item", "count", "label", "bar", "enchantments", "slots", "data"}

// StackSpecOf reads a stack in the shape that a [Reader] describes it, with what its seal holds.
// The error is a [*Rejection].
func (r *GameRules) StackSpecOf(table Table) (StackSpec, error) { return r.specOf(table, 0) }

func (r *GameRules) specOf(table Table, depth int) (spec StackSpec, err error) {
	if depth > MaxChestDepth {
		return spec, reject(NoRoom, "chests nest at most %d deep", MaxChestDepth)
	}
	f := tableFields{table: table, noun: "a stack"}
	f.allowOnly(stackKeys)
	spec.Item = string(fieldOf[String](&f, "item", "an item's ID").value)
	spec.Label = string(fieldOf[String](&f, "label", "text").value)
	spec.Bar = f.number("bar")
	if count := f.number("count"); count.given {
		f.require(count.value == math.Trunc(count.value), "a stack's count must be a whole number")
		spec.Count = Some(int(min(max(count.value, -MaxWhole), MaxWhole)))
	}
	f.require(spec.Item != "", `a stack needs its "item", as in { item = "wood", count = 3 }`)
	if table.sealed != nil {
		spec.Data, _ = table.sealed.Field(sealedData).(Table)
		spec.asSaved = table.sealed.Field(sealedAsSaved) != nil
	}
	for key, part := range fieldOf[Table](&f, "data", "a table").value.All() {
		pack, _ := key.(String)
		if !r.hasPack(string(pack)) {
			f.require(false, "a stack's data is by pack, as in data = { my_pack = { … } }, and no pack is called "+string(AppendJSON(nil, key)))
		}
		spec.Data = spec.Data.With(string(pack), part)
	}
	for _, entry := range f.tables("enchantments", MaxEffects) {
		e := tableFields{table: entry, noun: "an enchantment"}
		e.allowOnly([]string{"effect", "value"})
		spec.Enchantments = append(spec.Enchantments, EffectSpec{Effect: string(fieldOf[String](&e, "effect", "an effect's ID").value), Value: e.number("value")})
		f.err = cmp.Or(f.err, e.err)
	}
	for _, entry := range f.tables("slots", MaxSlots) {
		var inner StackSpec
		if entry.Size() > 0 && f.err == nil {
			inner, f.err = r.specOf(entry, depth+1)
		}
		spec.Slots = append(spec.Slots, inner)
	}
	return spec, f.err
}

// tableFields reads the fields of a script's table, and keeps the first mistake.
type tableFields struct {
	table Table
	noun  string
	err   error
}

func (f *tableFields) require(ok bool, problem string) {
	if !ok && f.err == nil {
		f.err = reject(BadRequest, "%s", problem)
	}
}

func (f *tableFields) allowOnly(names []string) {
	f.require(f.table.numbers.Len() == 0, f.noun+" takes named fields, not a list")
	for name := range f.table.strings.Keys() {
		if f.err == nil && !slices.Contains(names, name) {
			f.err = reject(BadRequest, "%s has no field %.64q%s", f.noun, name, suggest.Choices(name, names))
		}
	}
}

func fieldOf[T Value](f *tableFields, name, wanted string) Optional[T] {
	value := f.table.Field(name)
	typed, ok := value.(T)
	if !ok && value != nil && value != (Null{}) {
		f.require(false, "the "+name+" of "+f.noun+" must be "+wanted)
	}
	return Optional[T]{typed, ok}
}

func (f *tableFields) number(name string) Optional[float64] {
	n := fieldOf[Number](f, name, "a number")
	return Optional[float64]{float64(n.value), n.given}
}

// tables reads a list of tables, up to the last that is there. A gap or a null is an empty table.
func (f *tableFields) tables(name string, most int) (tables []Table) {
	for key, value := range fieldOf[Table](f, name, "a list").value.All() {
		position, _ := key.(Number)
		table, isTable := value.(Table)
		if int(position) < 1 || int(position) > most || position != Number(int(position)) || (!isTable && value != (Null{})) {
			f.require(false, "the "+name+" of "+f.noun+" must be a list of at most "+numberText(float64(most))+" tables")
			return nil
		}
		if isTable {
			tables = append(tables, make([]Table, int(position)-len(tables))...)
			tables[len(tables)-1] = table
		}
	}
	return tables
}
