// Package memory shares a server's memory among its worlds and their work, so that whoever takes the most
// is refused first.
package memory

import (
	"errors"
	"sync"
)

// ErrFull means that the server cannot spare the memory just now. Nothing was done.
var ErrFull = errors.New("the server is short of memory (see --max-memory)")

// An account must leave free a quarter of what it holds. So one that grows without end is refused while smaller
// ones can still grow. Unless it is tiny, it must also leave a part of the pool, however many others are as large.
const (
	share         = 4
	tinyParts     = 256
	workLeaves    = 32 // a thirty-second, for tiny accounts
	lastingLeaves = 8  // an eighth, for work too
)

// A Pool is a number of bytes to share. It counts what callers tell it, and measures nothing. It is safe
// for concurrent use, and so are its accounts.
type Pool struct {
	limit    int64
	pressure chan struct{}

	mu   sync.Mutex
	used int64
}

// NewPool returns a pool with nothing taken.
func NewPool(limit int64) *Pool { return &Pool{limit: limit, pressure: make(chan struct{}, 1)} }

// Limit returns the size of the pool.
func (p *Pool) Limit() int64 { return p.limit }

// Used returns what all accounts hold.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// MostForOne returns what one lasting account could hold if it were alone.
func (p *Pool) MostForOne() int64 { return (p.limit - p.limit/lastingLeaves) / (share + 1) * share }

// Pressure receives after the pool has refused somebody, or has grown while more than five eighths full.
func (p *Pool) Pressure() <-chan struct{} { return p.pressure }

// An Account is one user of a pool. It needs no closing once its holds are released.
type Account struct {
	pool   *Pool
	used   int64
	leaves int64
}

// NewAccount returns an account for work, which soon gives back what it takes.
func (p *Pool) NewAccount() *Account { return &Account{pool: p, leaves: p.limit / workLeaves} }

// NewLastingAccount returns an account for a world's state, which cannot take the room that work needs.
func (p *Pool) NewLastingAccount() *Account {
	return &Account{pool: p, leaves: p.limit / lastingLeaves}
}

// mustLeave returns what must stay free for the account to hold so much.
func (a *Account) mustLeave(bytes int64) int64 {
	if bytes <= a.pool.limit/tinyParts {
		return bytes / share
	}
	return bytes/share + a.leaves
}

// A Hold is bytes that an account has taken for one purpose.
type Hold struct {
	account *Account
	bytes   int64
}

// NewHold returns a hold of no bytes. The caller must release it.
func (a *Account) NewHold() *Hold { return &Hold{account: a} }

// Resize makes the hold so large. It returns [ErrFull], and changes nothing, if the account may not grow that much.
func (h *Hold) Resize(bytes int64) error {
	a := h.account
	p := a.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	more := bytes - h.bytes
	refused := more > 0 && p.limit-p.used-more < a.mustLeave(a.used+more)
	if refused || (more > 0 && p.used+more > p.limit/8*5) {
		select {
		case p.pressure <- struct{}{}:
		default:
		}
	}
	if refused {
		return ErrFull
	}
	h.bytes = bytes
	a.used += more
	p.used += more
	return nil
}

// Release gives back all of the hold, which may then be used again.
func (h *Hold) Release() {
	_ = h.Resize(0) // only growth is refused
}
