package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
)

// View makes a draft a [vm.Viewable]. It lends no inner table, since that would change the price of a later read.
func (d *draft) View(yield func(key lua.LValue, value any) bool) {
	d.load()
	for key, value := range d.table.All() {
		var shown any = fromScalar(value)
		_, isField := key.(engine.String)
		switch value := value.(type) {
		case engine.Null:
			if isField && d.manner.hideNulls {
				continue
			}
		case engine.Table:
			shown = &draft{table: value, manner: d.manner}
			if lent := d.child(fromScalar(key)); lent != nil {
				shown = lent.handle
			}
		}
		if !yield(fromScalar(key), shown) {
			return
		}
	}
}

// View makes apply's stats a [vm.Viewable].
func (s *statsTable) View(yield func(key lua.LValue, value any) bool) {
	key, value := s.Next(lua.LNil)
	for key != lua.LNil && yield(key, value) {
		key, value = s.Next(key)
	}
}
