// Package expect matches results against the "expect" fields of a batch.
package expect

import (
	"fmt"
	"math"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// tolerance is how far apart two numbers may be and still match.
const tolerance = 1e-9

// A Mismatch is the first place where a result is not what was expected.
type Mismatch struct {
	Path      string       // as in "output.inventory[0].count"; empty for the whole value
	Want, Got engine.Value // never nil: what is missing is Null
}

func (m *Mismatch) String() string {
	text := fmt.Sprintf("want %s, got %s", engine.AppendJSON(nil, m.Want), engine.AppendJSON(nil, m.Got))
	if m.Path == "" {
		return text
	}
	return m.Path + ": " + text
}

// Match compares a request's result with what is expected of it, as [Within] does. Success is
// expected unless want gives "ok" itself, and it is compared first. A nil want expects nothing else.
func Match(want, got engine.Value) *Mismatch {
	if want == nil {
		want = engine.NewObject(nil)
	}
	if fields, ok := want.(engine.Table); ok && !fields.IsList() {
		success := fields.Field("ok")
		if success == nil {
			success = engine.Bool(true)
		}
		if m := Within(engine.Table{}.With("ok", success), got); m != nil {
			return m
		}
	}
	return Within(want, got)
}

// Within returns the first difference between any two values, or nil. Objects match on the keys of
// want, and a missing key equals null. Lists match item by item, and numbers within 1e-9.
func Within(want, got engine.Value) *Mismatch {
	m := compare(want, got)
	if m != nil {
		m.Path = strings.TrimPrefix(m.Path, ".")
	}
	return m
}

func compare(want, got engine.Value) *Mismatch {
	want = orNull(want)
	got = orNull(got)
	switch want := want.(type) {
	case engine.Table:
		if got, ok := got.(engine.Table); ok && want.IsList() == got.IsList() && (!want.IsList() || want.Size() == got.Size()) {
			return compareEntries(want, got)
		}
	case engine.Number:
		if got, ok := got.(engine.Number); ok && math.Abs(float64(want-got)) < tolerance {
			return nil
		}
	default:
		if want == got {
			return nil
		}
	}
	return &Mismatch{Want: want, Got: got}
}

func compareEntries(want, got engine.Table) *Mismatch {
	for key, value := range want.All() {
		m := compare(value, got.Get(key))
		if m == nil {
			continue
		}
		if want.IsList() {
			m.Path = fmt.Sprintf("[%d]%s", int(key.(engine.Number))-1, m.Path)
		} else {
			m.Path = fmt.Sprintf(".%v%s", key, m.Path)
		}
		return m
	}
	return nil
}

func orNull(v engine.Value) engine.Value {
	if v == nil {
		return engine.Null{}
	}
	return v
}
