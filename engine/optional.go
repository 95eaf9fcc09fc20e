package engine

// An Optional is a field that may be left out, so that its default applies. The zero Optional is left out.
type Optional[T any] struct {
	value T
	given bool
}

// Some returns an Optional that holds value.
func Some[T any](value T) Optional[T] { return Optional[T]{value, true} }

// Get returns the value, and whether one was given.
func (o Optional[T]) Get() (value T, given bool) { return o.value, o.given }

// Or returns the value if one was given, and otherwise fallback.
func (o Optional[T]) Or(fallback T) T {
	if o.given {
		return o.value
	}
	return fallback
}
