package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/meter"
)

// The prices of what a player causes, in requests.
const (
	sentBytesPerRequest   = 64 << 10
	storedBytesPerRequest = 1 << 10
	// timeShare is the part of the time that a player can keep the server busy for, in the long run.
	timeShare = 0.5
)

const (
	// burstSeconds is how much of their rate a player may save up.
	burstSeconds = 10
	maxCalls     = 32       // of one player, in flight
	maxHeld      = 32 << 20 // bytes, by several calls of one player
)

// A player's call that ends with one of these has done nothing.
var (
	ErrTooManyCalls = fmt.Errorf("a player may have %d calls in flight", maxCalls)
	ErrUnread       = errors.New("a player's calls in flight and unread replies may take 32 MiB; read the earlier replies first")
)

// Overdrawn is the error for a job that its player's allowance cannot pay for yet. Nothing was done.
type Overdrawn struct{ Wait time.Duration }

func (o *Overdrawn) Error() string { return fmt.Sprintf("the player has to wait for %v", o.Wait) }

// An Allowance pays for all that one player causes in one world. It is safe for concurrent use.
// The operator has the nil Allowance, which pays for anything.
type Allowance struct {
	bucket  *meter.Bucket // of requests
	calls   atomic.Int32
	held    atomic.Int64
	reading chan struct{} // holds their one read
	acting  chan struct{} // and their one job
}

// NewAllowance returns a full allowance that refills at so many requests a second.
func NewAllowance(rate float64) *Allowance {
	return &Allowance{bucket: meter.NewBucket(rate, float64(Burst(rate))), reading: make(chan struct{}, 1), acting: make(chan struct{}, 1)}
}

// Burst returns the most requests that an allowance of some rate holds.
func Burst(rate float64) int { return int(rate * burstSeconds) }

// Spend pays for requests before they run. If there is too little, it pays nothing and returns how long to wait.
func (a *Allowance) Spend(requests int) (wait time.Duration) {
	if a == nil {
		return 0
	}
	return a.bucket.Take(time.Now(), float64(requests))
}

// Debt returns how long the allowance will take to get back to nothing, or 0 if it is not overdrawn.
func (a *Allowance) Debt() time.Duration { return a.Spend(0) }

// IsFull reports whether the allowance is as good as new.
func (a *Allowance) IsFull() bool { return a.bucket.IsFull(time.Now()) }

// Owe pays for requests that cannot be refused any more. Like the other Owe methods, it may run up any debt.
func (a *Allowance) Owe(requests float64) {
	if a != nil && requests != 0 {
		a.bucket.Owe(time.Now(), requests)
	}
}

// OweSent pays for the bytes of a reply, or of a message on a stream.
func (a *Allowance) OweSent(bytes int) { a.Owe(float64(bytes) / sentBytesPerRequest) }

// oweStored pays for the bytes of a job's receipts. A small one is in the price of its request.
func (a *Allowance) oweStored(bytes int) {
	whole := bytes / storedBytesPerRequest
	a.Owe(float64(whole))
}

// OweTime pays for time that was spent working for the player. [World.Submit] and [World.Read] do that themselves.
func (a *Allowance) OweTime(took time.Duration) {
	if a != nil {
		a.Owe(took.Seconds() * a.bucket.Rate() / timeShare)
	}
}

// StartCall counts a call as in flight until EndCall, unless it returns [ErrTooManyCalls].
func (a *Allowance) StartCall() error {
	if a.calls.Add(1) > maxCalls {
		a.EndCall()
		return ErrTooManyCalls
	}
	return nil
}

// EndCall follows a StartCall that succeeded.
func (a *Allowance) EndCall() { a.calls.Add(-1) }

// lineUp waits until the player's earlier jobs have run, so that their price is known, and then pays any cost.
// Leave may be called more than once.
func (a *Allowance) lineUp(ctx context.Context, cost engine.Optional[int]) (leave func(), err error) {
	if a == nil {
		return func() {}, nil
	}
	select {
	case a.acting <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	leave = sync.OnceFunc(func() { <-a.acting })
	if requests, given := cost.Get(); given {
		if wait := a.Spend(requests); wait > 0 {
			leave()
			return nil, &Overdrawn{wait}
		}
	}
	return leave, nil
}

type allowanceKey struct{}

// Paying returns a context under which a world's jobs and reads are charged to the allowance.
func (a *Allowance) Paying(ctx context.Context) context.Context {
	if a == nil {
		return ctx
	}
	return context.WithValue(ctx, allowanceKey{}, a)
}

func payerOf(ctx context.Context) *Allowance {
	a, _ := ctx.Value(allowanceKey{}).(*Allowance)
	return a
}
