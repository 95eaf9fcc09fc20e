package persist

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
)

// A map's digest is the polynomial, modulo a prime, whose coefficients are the SHA-256 sums of its
// entries in key order. Joining two is associative, so the shape of the tree does not show in it.
// It detects divergence, not tampering.
const (
	modulus = 1<<61 - 1
	radix   = 0x1b873593cc9e2d51
)

// An Encoder appends to b the bytes that stand for an entry, and reports whether those bytes are
// the same in every epoch.
type Encoder[K, V any] func(b []byte, key K, value V) (encoded []byte, timeless bool)

type memo struct {
	sum, power uint64
	epoch      int64
	timeless   bool
}

// AppendDigest appends a digest of the map's entries, in order, to b. Nodes remember their part,
// for the given epoch or for good if all their entries are timeless. So maps that share nodes must
// always be given the same encoder.
func (m Map[K, V]) AppendDigest(b []byte, epoch int64, encode Encoder[K, V]) []byte {
	var sum uint64
	if m.root != nil {
		sum = m.root.digest(epoch, encode).sum
	}
	return binary.LittleEndian.AppendUint64(binary.AppendUvarint(b, uint64(m.Len())), sum)
}

func (n *node[K, V]) digest(epoch int64, encode Encoder[K, V]) *memo {
	if known := n.memo.Load(); known != nil && (known.timeless || known.epoch == epoch) {
		return known
	}
	total := &memo{power: 1, epoch: epoch, timeless: true}
	for _, child := range n.children {
		total.join(child.digest(epoch, encode))
	}
	var buffer []byte
	for i, value := range n.values {
		entry := memo{power: radix}
		buffer, entry.timeless = encode(buffer[:0], n.keys[i], value)
		sum := sha256.Sum256(buffer)
		entry.sum = binary.LittleEndian.Uint64(sum[:]) % modulus
		total.join(&entry)
	}
	n.memo.Store(total)
	return total
}

func (m *memo) join(next *memo) {
	m.sum = (multiply(m.sum, next.power) + next.sum) % modulus
	m.power = multiply(m.power, next.power)
	m.timeless = m.timeless && next.timeless
}

func multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return ((high<<3 | low>>61) + low&modulus) % modulus
}
