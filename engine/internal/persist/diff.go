package persist

import (
	"cmp"
	"iter"
	"slices"
)

// A Pair is what two maps hold at one key: nil where there is nothing. The values must not be written.
type Pair[V any] struct{ Old, New *V }

// Diff yields, in order, every key at which two maps may differ. It skips the nodes that they share, so
// for related maps it costs what changed. Some of the pairs are equal.
func Diff[K cmp.Ordered, V any](old, current Map[K, V]) iter.Seq2[K, Pair[V]] {
	return func(yield func(K, Pair[V]) bool) {
		if old.root == current.root {
			return
		}
		x, y := narrow(old.root, current.root)
		if x != nil && y != nil && x.children == nil && y.children == nil && slices.Equal(x.keys, y.keys) {
			for i, key := range x.keys {
				if !yield(key, Pair[V]{&x.values[i], &y.values[i]}) {
					return
				}
			}
			return
		}
		a := newCursor(x)
		b := newCursor(y)
		for skipShared(a, b); !a.done() || !b.done(); skipShared(a, b) {
			var key K
			var pair Pair[V]
			order := compareNext(a, b)
			if order <= 0 {
				key, pair.Old = a.take()
			}
			if order >= 0 {
				key, pair.New = b.take()
			}
			if !yield(key, pair) {
				return
			}
		}
	}
}

// narrow descends for as long as two nodes differ in one child alone, as they do after a single change.
func narrow[K cmp.Ordered, V any](x, y *node[K, V]) (_, _ *node[K, V]) {
	for x != nil && y != nil && len(x.children) == len(y.children) {
		i := 0
		for i < len(x.children) && x.children[i] == y.children[i] {
			i++
		}
		if i == len(x.children) || !slices.Equal(x.children[i+1:], y.children[i+1:]) {
			break
		}
		x, y = x.children[i], y.children[i]
	}
	return x, y
}

// A cursor is what is left of a map: the rest of one leaf, and then whole nodes, the next one last.
type cursor[K cmp.Ordered, V any] struct {
	keys   []K
	values []V
	nodes  []*node[K, V]
}

func newCursor[K cmp.Ordered, V any](n *node[K, V]) *cursor[K, V] {
	if n == nil {
		return &cursor[K, V]{}
	}
	return &cursor[K, V]{nodes: []*node[K, V]{n}}
}

func (c *cursor[K, V]) done() bool       { return len(c.keys) == 0 && len(c.nodes) == 0 }
func (c *cursor[K, V]) top() *node[K, V] { return c.nodes[len(c.nodes)-1] }
func (c *cursor[K, V]) pop()             { c.nodes = c.nodes[:len(c.nodes)-1] }

// open replaces the next node with its children or its entries.
func (c *cursor[K, V]) open() {
	n := c.top()
	c.pop()
	if n.children == nil {
		c.keys, c.values = n.keys, n.values
	}
	for _, child := range slices.Backward(n.children) {
		c.nodes = append(c.nodes, child)
	}
}

func (c *cursor[K, V]) nextKey() K {
	if len(c.keys) > 0 {
		return c.keys[0]
	}
	key, _, _ := Map[K, V]{c.top()}.First()
	return key
}

func (c *cursor[K, V]) take() (K, *V) {
	for len(c.keys) == 0 {
		c.open()
	}
	key, value := c.keys[0], &c.values[0]
	c.keys, c.values = c.keys[1:], c.values[1:]
	return key, value
}

// skipShared drops the nodes that both cursors have next, opening the larger branch to look for them.
func skipShared[K cmp.Ordered, V any](a, b *cursor[K, V]) {
	for len(a.keys) == 0 && len(b.keys) == 0 && !a.done() && !b.done() {
		switch x, y := a.top(), b.top(); {
		case x == y:
			a.pop()
			b.pop()
		case x.children != nil && (y.children == nil || x.size >= y.size):
			a.open()
		case y.children != nil:
			b.open()
		default:
			return
		}
	}
}

func compareNext[K cmp.Ordered, V any](a, b *cursor[K, V]) int {
	switch {
	case a.done():
		return 1
	case b.done():
		return -1
	}
	return cmp.Compare(a.nextKey(), b.nextKey())
}
