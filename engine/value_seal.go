package engine

// IsSealed reports whether the table, which then describes a stack, carries a part that is no entry of it:
// other packs' data. That part is saved and hashed, but is never read or written as JSON.
func (t Table) IsSealed() bool { return t.sealed != nil }

func (t Table) withSeal(hidden Table) Table {
	t.replace(0, nil, hidden)
	t.sealed = &hidden
	return t
}

func (t Table) holdsSeal() bool {
	if t.sealed != nil || t.Depth() == 1 {
		return t.sealed != nil
	}
	for _, value := range t.All() {
		if inner, isTable := value.(Table); isTable && inner.holdsSeal() {
			return true
		}
	}
	return false
}

// Unsealed returns a value without any seal, at any depth. It is for a value whose exact form a player may get.
func Unsealed(value Value) Value {
	t, isTable := value.(Table)
	if !isTable || !t.holdsSeal() {
		return value
	}
	if t.sealed != nil {
		t.replace(0, *t.sealed, nil)
		t.sealed = nil
	}
	for key, inner := range t.All() {
		t = t.Set(key, Unsealed(inner))
	}
	return t
}
