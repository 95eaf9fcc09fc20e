// Package persist provides the immutable sorted map under all of the engine's state,
// and digests of its contents that cost only what changed since the last one.
package persist

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync/atomic"
)

// maxWidth is the most entries in a leaf, and the most children of a branch.
const maxWidth = 32

// Map is an immutable map in key order: a B+ tree whose updates copy one path and share the rest.
// The zero Map is empty. Every method is safe for concurrent use. Keys must not be NaN.
type Map[K cmp.Ordered, V any] struct {
	root *node[K, V]
}

// minWidth is the fewest entries that a deletion leaves in a leaf which has a neighbour with room for them.
const minWidth = maxWidth / 4

// A node is never empty. Deletion drops empty nodes and joins small leaves, which keeps the height logarithmic
// in the number of insertions ever made. A map holds on to no key or value that has left it, so its memory
// follows its entries and not its history.
type node[K cmp.Ordered, V any] struct {
	keys     []K // a leaf's keys; in a branch, keys[i] is the least key in children[i+1]
	values   []V
	children []*node[K, V] // nil in a leaf
	size     int
	memo     atomic.Pointer[memo]
}

// Len returns the number of entries.
func (m Map[K, V]) Len() int {
	if m.root == nil {
		return 0
	}
	return m.root.size
}

// Get returns the value at key, and whether there is one.
func (m Map[K, V]) Get(key K) (value V, ok bool) {
	n := m.root
	if n == nil {
		return value, false
	}
	for n.children != nil {
		n = n.children[n.rank(key)]
	}
	if i := n.rank(key) - 1; i >= 0 && n.keys[i] == key {
		return n.values[i], true
	}
	return value, false
}

// Has reports whether key is present.
func (m Map[K, V]) Has(key K) bool {
	_, ok := m.Get(key)
	return ok
}

// First returns the entry with the least key, and whether there is one.
func (m Map[K, V]) First() (key K, value V, ok bool) {
	n := m.root
	if n == nil {
		return key, value, false
	}
	for n.children != nil {
		n = n.children[0]
	}
	return n.keys[0], n.values[0], true
}

// Last returns the entry with the greatest key, and whether there is one.
func (m Map[K, V]) Last() (key K, value V, ok bool) {
	n := m.root
	if n == nil {
		return key, value, false
	}
	for n.children != nil {
		n = n.children[len(n.children)-1]
	}
	return n.keys[n.size-1], n.values[n.size-1], true
}

// Set returns the map with value at key.
func (m Map[K, V]) Set(key K, value V) Map[K, V] {
	if m.root == nil {
		return Map[K, V]{newLeaf([]K{key}, []V{value})}
	}
	root := m.root.set(key, value)
	if root.overfull() {
		left, boundary, right := root.split()
		root = newBranch([]K{boundary}, []*node[K, V]{left, right})
	}
	return Map[K, V]{root}
}

// Delete returns the map without key.
func (m Map[K, V]) Delete(key K) Map[K, V] {
	if m.root == nil {
		return m
	}
	root := m.root.delete(key)
	for root != nil && len(root.children) == 1 {
		root = root.children[0]
	}
	return Map[K, V]{root}
}

// All yields every entry in key order.
func (m Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		if first, _, ok := m.First(); ok {
			m.root.ascend(first, yield)
		}
	}
}

// From yields the entries whose key is at least start, in key order.
func (m Map[K, V]) From(start K) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		if m.root != nil {
			m.root.ascend(start, yield)
		}
	}
}

// Keys yields every key in order.
func (m Map[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) {
		m.All()(func(key K, _ V) bool { return yield(key) })
	}
}

// FromSorted builds a map in linear time. The keys must ascend strictly. It may keep both slices.
func FromSorted[K cmp.Ordered, V any](keys []K, values []V) Map[K, V] {
	if len(keys) == 0 {
		return Map[K, V]{}
	}
	if len(keys) <= maxWidth {
		return Map[K, V]{newLeaf(keys, values)}
	}
	var level []*node[K, V]
	var least []K
	for i := 0; i < len(keys); i += maxWidth {
		end := min(i+maxWidth, len(keys))
		level = append(level, newLeaf(slices.Clone(keys[i:end]), slices.Clone(values[i:end])))
		least = append(least, keys[i])
	}
	for len(level) > 1 {
		var parents []*node[K, V]
		var parentsLeast []K
		for i := 0; i < len(level); i += maxWidth {
			end := min(i+maxWidth, len(level))
			parents = append(parents, newBranch(slices.Clone(least[i+1:end]), slices.Clone(level[i:end])))
			parentsLeast = append(parentsLeast, least[i])
		}
		level, least = parents, parentsLeast
	}
	return Map[K, V]{level[0]}
}

// FromMap builds a map with the entries of a Go map.
func FromMap[K cmp.Ordered, V any](entries map[K]V) Map[K, V] {
	keys := slices.Sorted(maps.Keys(entries))
	values := make([]V, len(entries))
	for i, key := range keys {
		values[i] = entries[key]
	}
	return FromSorted(keys, values)
}

func newLeaf[K cmp.Ordered, V any](keys []K, values []V) *node[K, V] {
	return &node[K, V]{keys: keys, values: values, size: len(keys)}
}

func newBranch[K cmp.Ordered, V any](keys []K, children []*node[K, V]) *node[K, V] {
	n := &node[K, V]{keys: keys, children: children}
	for _, child := range children {
		n.size += child.size
	}
	return n
}

// rank counts the node's keys that are at most key. In a branch that is the index of key's child.
func (n *node[K, V]) rank(key K) int {
	low, high := 0, len(n.keys)
	for low < high {
		if middle := int(uint(low+high) >> 1); n.keys[middle] <= key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (n *node[K, V]) overfull() bool { return len(n.values) > maxWidth || len(n.children) > maxWidth }

// set returns the updated node, which the caller splits if it is overfull.
func (n *node[K, V]) set(key K, value V) *node[K, V] {
	i := n.rank(key)
	if n.children == nil {
		if i > 0 && n.keys[i-1] == key {
			if n.size <= smallWidth {
				return n.smallCopy(i-1, value)
			}
			return newLeaf(n.keys, replaced(n.values, i-1, value))
		}
		return newLeaf(inserted(n.keys, i, key), inserted(n.values, i, value))
	}
	child := n.children[i].set(key, value)
	if !child.overfull() {
		return n.withChild(i, child)
	}
	left, boundary, right := child.split()
	children := inserted(n.children, i+1, right)
	children[i] = left
	return &node[K, V]{keys: inserted(n.keys, i, boundary), children: children, size: n.size + 1}
}

// A smallLeaf holds its values itself, which saves an allocation. Most of packs' tables are that small.
type smallLeaf[K cmp.Ordered, V any] struct {
	node[K, V]
	room [smallWidth]V
}

const smallWidth = 2

func (n *node[K, V]) smallCopy(i int, value V) *node[K, V] {
	leaf := new(smallLeaf[K, V])
	leaf.keys, leaf.size = n.keys, n.size
	leaf.values = leaf.room[:n.size]
	copy(leaf.values, n.values)
	leaf.values[i] = value
	return &leaf.node
}

func (n *node[K, V]) split() (left *node[K, V], boundary K, right *node[K, V]) {
	const half = maxWidth / 2
	// Cloning stops each half from keeping the other's old entries alive.
	if n.children == nil {
		return newLeaf(slices.Clone(n.keys[:half]), slices.Clone(n.values[:half])), n.keys[half],
			newLeaf(slices.Clone(n.keys[half:]), slices.Clone(n.values[half:]))
	}
	return newBranch(slices.Clone(n.keys[:half-1]), slices.Clone(n.children[:half])), n.keys[half-1],
		newBranch(slices.Clone(n.keys[half:]), slices.Clone(n.children[half:]))
}

// delete returns n itself if key is absent, and nil if nothing is left.
func (n *node[K, V]) delete(key K) *node[K, V] {
	i := n.rank(key)
	if n.children == nil {
		switch {
		case i == 0 || n.keys[i-1] != key:
			return n
		case n.size == 1:
			return nil
		}
		return newLeaf(removed(n.keys, i-1), removed(n.values, i-1))
	}
	switch child := n.children[i].delete(key); {
	case child == n.children[i]:
		return n
	case child != nil:
		return n.withSmallerChild(i, child)
	case len(n.children) == 1:
		return nil
	}
	return &node[K, V]{keys: removed(n.keys, max(i-1, 0)), children: removed(n.children, i), size: n.size - 1}
}

func (n *node[K, V]) withSmallerChild(i int, child *node[K, V]) *node[K, V] {
	n = n.withChild(i, child)
	if least, _, _ := (Map[K, V]{child}).First(); i > 0 && n.keys[i-1] != least {
		n.keys = replaced(n.keys, i-1, least)
	}
	if child.children != nil || child.size >= minWidth {
		return n
	}
	for left := max(i-1, 0); left <= i && left+1 < len(n.children); left++ {
		if a, b := n.children[left], n.children[left+1]; a.size+b.size <= maxWidth {
			n.keys = removed(n.keys, left)
			n.children = removed(n.children, left+1)
			n.children[left] = newLeaf(slices.Concat(a.keys, b.keys), slices.Concat(a.values, b.values))
			break
		}
	}
	return n
}

func (n *node[K, V]) withChild(i int, child *node[K, V]) *node[K, V] {
	return &node[K, V]{keys: n.keys, children: replaced(n.children, i, child), size: n.size - n.children[i].size + child.size}
}

func (n *node[K, V]) ascend(start K, yield func(K, V) bool) bool {
	i := n.rank(start)
	if n.children != nil {
		for _, child := range n.children[i:] {
			if !child.ascend(start, yield) {
				return false
			}
		}
		return true
	}
	if i > 0 && n.keys[i-1] == start {
		i--
	}
	for ; i < len(n.keys); i++ {
		if !yield(n.keys[i], n.values[i]) {
			return false
		}
	}
	return true
}

func replaced[T any](s []T, i int, v T) []T {
	out := make([]T, len(s))
	copy(out, s)
	out[i] = v
	return out
}

func inserted[T any](s []T, i int, v T) []T {
	out := make([]T, len(s)+1)
	copy(out, s[:i])
	out[i] = v
	copy(out[i+1:], s[i:])
	return out
}

func removed[T any](s []T, i int) []T {
	out := make([]T, len(s)-1)
	copy(out, s[:i])
	copy(out[i:], s[i+1:])
	return out
}
