// Package memory shares a server's memory among its worlds and their work, so that whoever takes the most
// is refused first.
package memory

import (
	"errors"
	"sync"
)

// ErrFull means that the server cannot spare the memory just now. Nothing was done.
var ErrFull = errors.New("the server is short of memory (see --max-memory)")

// share is how many times the pool's free bytes one account may hold. An account that grows without end thus
// stops at four fifths of what the others leave, and smaller ones can still grow.
const share = 4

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

// MostForOne returns what one account could hold if it were alone.
func (p *Pool) MostForOne() int64 { return p.limit / (share + 1) * share }

// Pressure receives after the pool has refused somebody, or has grown while more than three quarters full.
func (p *Pool) Pressure() <-chan struct{} { return p.pressure }

// mustLeave returns what must stay free for an account to hold so much. However many large ones there are, they
// leave a part of the pool to the small.
func (p *Pool) mustLeave(bytes int64) int64 {
	if bytes <= p.limit/256 {
		return bytes / share
	}
	return max(bytes/share, p.limit/16)
}

// An Account is one user of a pool. It needs no closing once its holds are released.
type Account struct {
	pool *Pool
	used int64
}

// NewAccount returns an account that holds nothing.
func (p *Pool) NewAccount() *Account { return &Account{pool: p} }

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
	refused := more > 0 && p.limit-p.used-more < p.mustLeave(a.used+more)
	if refused || (more > 0 && p.used+more > p.limit/4*3) {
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
