// Package meter limits rates. Unlike golang.org/x/time/rate, it takes fractions, and debts of any size, since
// the price of work is known only once it is done.
package meter

import (
	"math"
	"sync"
	"time"
)

// A Bucket is a balance that refills at a steady rate, up to its size. It is safe for concurrent use.
type Bucket struct {
	rate, size float64

	mu      sync.Mutex
	missing float64 // from a full bucket; above size, it is in debt
	asOf    time.Time
}

// NewBucket returns a full bucket that gains rate a second.
func NewBucket(rate, size float64) *Bucket { return &Bucket{rate: rate, size: size} }

// Rate returns what the bucket gains in a second.
func (b *Bucket) Rate() float64 { return b.rate }

// Take takes an amount, which must not be above the size. If there is too little, it takes nothing, and
// returns how long it will be until there is enough.
func (b *Bucket) Take(now time.Time, amount float64) (wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refill(now)
	if short := b.missing + amount - b.size; short > 0 {
		return time.Duration(math.Ceil(short / b.rate * float64(time.Second)))
	}
	b.missing += amount
	return 0
}

// Owe takes an amount, however little there is. A negative one is given back.
func (b *Bucket) Owe(now time.Time, amount float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refill(now)
	b.missing = max(b.missing+amount, 0)
}

// IsFull reports whether the bucket is as good as new.
func (b *Bucket) IsFull(now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refill(now)
	return b.missing == 0
}

func (b *Bucket) refill(now time.Time) {
	if now.After(b.asOf) {
		b.missing = max(b.missing-now.Sub(b.asOf).Seconds()*b.rate, 0)
		b.asOf = now
	}
}
