package persist

import (
	"cmp"
	"slices"
)

// A Change sets or deletes one entry.
type Change[K cmp.Ordered, V any] struct {
	Value   V
	Key     K
	Deleted bool
}

// Update makes changes in their order, and copies each node at most once. It reorders the slice.
func (m Map[K, V]) Update(changes []Change[K, V]) Map[K, V] {
	changes = lastByKey(changes)
	root := m.root
	if root == nil {
		root = new(node[K, V])
	}
	level := root.update(changes, nil)
	for len(level) > 1 {
		level = appendBranches(nil, level)
	}
	if len(level) == 0 {
		return Map[K, V]{}
	}
	root = level[0]
	for len(root.children) == 1 {
		root = root.children[0]
	}
	return Map[K, V]{root}
}

func lastByKey[K cmp.Ordered, V any](changes []Change[K, V]) []Change[K, V] {
	sortByKey(changes, nil)
	kept := changes[:0]
	for i, change := range changes {
		if i+1 == len(changes) || changes[i+1].Key != change.Key {
			kept = append(kept, change)
		}
	}
	return kept
}

// sortByKey is a stable merge sort. It takes a fraction of the time of the library's, which calls a function
// for each comparison and merges in place. It returns its spare room, for the next call.
func sortByKey[K cmp.Ordered, V any](changes, spare []Change[K, V]) []Change[K, V] {
	const short = 12
	if len(changes) <= short {
		for i := 1; i < len(changes); i++ {
			for j := i; j > 0 && changes[j].Key < changes[j-1].Key; j-- {
				changes[j], changes[j-1] = changes[j-1], changes[j]
			}
		}
		return spare
	}
	half := len(changes) / 2
	spare = sortByKey(changes[half:], sortByKey(changes[:half], spare))
	if changes[half-1].Key <= changes[half].Key {
		return spare
	}
	spare = append(spare[:0], changes[:half]...)
	for to, left, right := 0, 0, half; left < half; to++ {
		if right < len(changes) && changes[right].Key < spare[left].Key {
			changes[to] = changes[right]
			right++
		} else {
			changes[to] = spare[left]
			left++
		}
	}
	return spare
}

// update appends the nodes, of n's height, that hold n's entries after changes whose keys ascend strictly.
func (n *node[K, V]) update(changes []Change[K, V], out []*node[K, V]) []*node[K, V] {
	if n.children == nil {
		return n.updateLeaf(changes, out)
	}
	children := make([]*node[K, V], 0, len(n.children)+1)
	for i, child := range n.children {
		mine := 0
		for mine < len(changes) && (i == len(n.keys) || changes[mine].Key < n.keys[i]) {
			mine++
		}
		joinFrom := len(children)
		if mine == 0 {
			children = append(children, child)
		} else {
			children = child.update(changes[:mine], children)
		}
		changes = changes[mine:]
		children = joinSmallLeaves(children, joinFrom)
	}
	return appendBranches(out, children)
}

// joinSmallLeaves joins the leaves on either side of an index, if one is small and both fit in one.
func joinSmallLeaves[K cmp.Ordered, V any](nodes []*node[K, V], i int) []*node[K, V] {
	if i == 0 || i == len(nodes) || nodes[i].children != nil {
		return nodes
	}
	a, b := nodes[i-1], nodes[i]
	if min(a.size, b.size) >= minWidth || a.size+b.size > maxWidth {
		return nodes
	}
	nodes[i-1] = newLeaf(slices.Concat(a.keys, b.keys), slices.Concat(a.values, b.values))
	return slices.Delete(nodes, i, i+1)
}

func (n *node[K, V]) updateLeaf(changes []Change[K, V], out []*node[K, V]) []*node[K, V] {
	size, sameKeys := len(n.keys), true
	for i, c := 0, 0; c < len(changes); c++ {
		for i < len(n.keys) && n.keys[i] < changes[c].Key {
			i++
		}
		switch present := i < len(n.keys) && n.keys[i] == changes[c].Key; {
		case present && changes[c].Deleted:
			size, sameKeys = size-1, false
		case !present && !changes[c].Deleted:
			size, sameKeys = size+1, false
		}
	}
	i := 0
	for parts := (size + maxWidth - 1) / maxWidth; parts > 0; parts-- {
		keys, values := n.keys, make([]V, size/parts)
		if !sameKeys {
			keys = make([]K, len(values))
		}
		for to := 0; to < len(values); {
			var next Change[K, V]
			if len(changes) > 0 && (i == len(n.keys) || changes[0].Key <= n.keys[i]) {
				next, changes = changes[0], changes[1:]
			} else {
				next = Change[K, V]{Key: n.keys[i], Value: n.values[i]}
			}
			if i < len(n.keys) && n.keys[i] == next.Key {
				i++
			}
			if next.Deleted {
				continue
			}
			if !sameKeys {
				keys[to] = next.Key
			}
			values[to] = next.Value
			to++
		}
		out = append(out, newLeaf(keys, values))
		size -= len(values)
	}
	return out
}

// appendBranches shares children evenly among as few branches as can hold them.
func appendBranches[K cmp.Ordered, V any](out, children []*node[K, V]) []*node[K, V] {
	parts := (len(children) + maxWidth - 1) / maxWidth
	for left := parts; left > 0; left-- {
		own := children[:len(children)/left]
		children = children[len(own):]
		if parts > 1 {
			own = slices.Clone(own) // or each would keep the others' old children alive
		}
		keys := make([]K, len(own)-1)
		for i, child := range own[1:] {
			for child.children != nil {
				child = child.children[0]
			}
			keys[i] = child.keys[0]
		}
		out = append(out, newBranch(keys, own))
	}
	return out
}
