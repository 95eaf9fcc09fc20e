package persist

import (
	"cmp"
	"iter"
)

// Buffered is an immutable map that can gather writes, and then make them all with one [Map.Update]. Meanwhile
// a write is one small allocation, and not the copy of a path. Gathering changes only what things cost.
// The zero Buffered is empty, and does not gather.
type Buffered[K cmp.Ordered, V any] struct {
	base    Map[K, V]
	waiting *write[K, V] // nil unless it gathers; the oldest is a blank that only holds the room
}

type write[K cmp.Ordered, V any] struct {
	earlier *write[K, V]
	Change[K, V]
	highest K // of the keys from here on back, so that a pass in key order never has to search them
	count   int16
	room    int16
}

// BufferOf returns a map as a Buffered that does not gather.
func BufferOf[K cmp.Ordered, V any](m Map[K, V]) Buffered[K, V] { return Buffered[K, V]{base: m} }

// Gathering returns the map gathering up to so many writes at a time. A lookup may have to pass them all.
func (b Buffered[K, V]) Gathering(room int16) Buffered[K, V] {
	return Buffered[K, V]{b.Map(), &write[K, V]{room: room}}
}

// Settled returns the map with its writes made. It goes on gathering if it did.
func (b Buffered[K, V]) Settled() Buffered[K, V] {
	if b.waiting == nil || b.waiting.count == 0 {
		return b
	}
	return b.Gathering(b.waiting.room)
}

// Map returns the entries. That makes the waiting writes anew on each call, so a caller should keep Settled first.
func (b Buffered[K, V]) Map() Map[K, V] {
	if b.waiting == nil || b.waiting.count == 0 {
		return b.base
	}
	changes := make([]Change[K, V], b.waiting.count)
	for w := b.waiting; w.count > 0; w = w.earlier {
		changes[w.count-1] = w.Change
	}
	return b.base.Update(changes)
}

// Get is [Map.Get].
func (b Buffered[K, V]) Get(key K) (value V, ok bool) {
	for w := b.waiting; w != nil && w.count > 0 && key <= w.highest; w = w.earlier {
		if w.Key == key {
			return w.Value, !w.Deleted
		}
	}
	return b.base.Get(key)
}

// Has is [Map.Has].
func (b Buffered[K, V]) Has(key K) bool {
	_, ok := b.Get(key)
	return ok
}

// All is [Map.All].
func (b Buffered[K, V]) All() iter.Seq2[K, V] { return b.Map().All() }

// Set is [Map.Set].
func (b Buffered[K, V]) Set(key K, value V) Buffered[K, V] {
	if b.waiting == nil {
		return Buffered[K, V]{base: b.base.Set(key, value)}
	}
	return b.gather(Change[K, V]{Key: key, Value: value})
}

// Delete is [Map.Delete].
func (b Buffered[K, V]) Delete(key K) Buffered[K, V] {
	if b.waiting == nil {
		return Buffered[K, V]{base: b.base.Delete(key)}
	}
	return b.gather(Change[K, V]{Key: key, Deleted: true})
}

func (b Buffered[K, V]) gather(change Change[K, V]) Buffered[K, V] {
	if b.waiting.count > 0 && b.waiting.Key == change.Key {
		b.waiting = b.waiting.earlier
	}
	if b.waiting.count == b.waiting.room {
		b = b.Settled()
	}
	earlier := b.waiting
	b.waiting = &write[K, V]{earlier, change, change.Key, earlier.count + 1, earlier.room}
	if earlier.count > 0 {
		b.waiting.highest = max(earlier.highest, change.Key)
	}
	return b
}
