package engine

import "github.com/sandboxctl/sandboxctl/engine/internal/persist"

// measures are kept up to date as a table changes, so that checking a limit never walks it.
type measures struct {
	bytes  int64
	held   int64                 // the memory of its entries
	depths persist.Map[int, int] // how many of its values have each depth above 0
}

const (
	entryBytes = 32

	// unsavableDepth is the depth of a number that is not finite, which makes it fail the same check.
	unsavableDepth = 1 << 20
)

// What the parts of a table take in memory; see size.go.
const (
	tableMemory  = 48
	treeMemory   = 128 // for each of a table's three maps that is not empty
	entryMemory  = 44
	stringMemory = 16 // besides the text
)

// memory returns what the table adds to the size of a world, once it is there.
func (t Table) memory() int64 {
	trees := min(t.numbers.Len(), 1) + min(t.strings.Len(), 1) + min(t.depths.Len(), 1)
	return t.held + treeMemory*int64(trees)
}

func memoryOfEntry(keyBytes int, value Value) int64 {
	bytes := entryMemory + int64(keyBytes)
	switch value := value.(type) {
	case nil:
		return 0
	case String:
		return bytes + stringMemory + int64(len(value))
	case Table:
		return bytes + tableMemory + value.memory()
	}
	return bytes
}

// Bytes returns roughly how large the table is as text, with all that it holds. A part that is there
// twice counts twice, as it would in a save.
func (t Table) Bytes() int64 { return t.bytes }

// Depth returns how deep tables nest in the table, itself included.
func (t Table) Depth() int {
	deepest, _, _ := t.depths.Last()
	return 1 + deepest
}

// checkSavable rejects a table that would not come back from a save as it is.
func (t Table) checkSavable() error {
	switch depth := t.Depth(); {
	case depth > unsavableDepth:
		return reject(BadRequest, "a value is not a finite number")
	case depth > MaxValueDepth:
		return reject(BadRequest, "tables are nested deeper than the limit of %d", MaxValueDepth)
	}
	return nil
}

// replace accounts for one entry's change of value. Nil is absence.
func (m *measures) replace(keyBytes int, old, value Value) {
	if was, ok := old.(Number); ok && finite(float64(was)) {
		if is, ok := value.(Number); ok && finite(float64(is)) {
			return // the commonest change, and one that alters no measure
		}
	}
	oldBytes, oldDepth := measureEntry(keyBytes, old)
	bytes, depth := measureEntry(keyBytes, value)
	m.bytes += bytes - oldBytes
	m.held += memoryOfEntry(keyBytes, value) - memoryOfEntry(keyBytes, old)
	if depth != oldDepth {
		m.countDepth(oldDepth, -1)
		m.countDepth(depth, +1)
	}
}

func (m *measures) countDepth(depth, change int) {
	switch count, _ := m.depths.Get(depth); {
	case depth == 0:
	case count+change == 0:
		m.depths = m.depths.Delete(depth)
	default:
		m.depths = m.depths.Set(depth, count+change)
	}
}

func measureEntry(keyBytes int, value Value) (bytes int64, depth int) {
	bytes = entryBytes + int64(keyBytes)
	switch value := value.(type) {
	case nil:
		return 0, 0
	case String:
		bytes += int64(len(value))
	case Table:
		return bytes + value.bytes, value.Depth()
	case Number:
		if !finite(float64(value)) {
			depth = unsavableDepth
		}
	}
	return bytes, depth
}
