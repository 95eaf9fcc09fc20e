package httpapi

import (
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

// How a player is charged. All of it goes to call.allowance, which is nil for the operator, and then does nothing.
//
//   - Before work, call.spend pays for requests, or refuses with 429.
//   - World.Submit and World.Read (and so World.At) charge their own time, under call.ctx or any context
//     from allowance.Paying.
//   - A playerWriter charges a reply's bytes. A stream calls allowance.OweSent for each message, and
//     allowance.OweTime for work that it does outside World.Read. It can wait out allowance.Debt.
//   - call.tab holds the memory of the body, the results and the reply, until the call ends. A stream
//     releases it after each batch that it has answered.

// A seat is one player in one world.
type seat struct{ world, player string }

// allowances outlast a world's closing and a token's revocation, so that neither clears a debt.
type allowances struct {
	mu      sync.Mutex
	bySeat  map[seat]*sharedAllowance
	sweepAt int // entries
}

type sharedAllowance struct {
	*host.Allowance
	users int
}

// use returns a player's allowance, which is kept at least until done is called.
func (a *allowances) use(s seat, rate float64) (allowance *host.Allowance, done func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	shared := a.bySeat[s]
	if shared == nil {
		a.makeRoom()
		shared = &sharedAllowance{Allowance: host.NewAllowance(rate)}
		a.bySeat[s] = shared
	}
	shared.users++
	return shared.Allowance, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		shared.users--
	}
}

// makeRoom drops the allowances that are as good as new, each time that their number has doubled.
func (a *allowances) makeRoom() {
	const fewest = 1024
	if a.bySeat == nil {
		a.bySeat = map[seat]*sharedAllowance{}
	}
	if len(a.bySeat) >= a.sweepAt {
		maps.DeleteFunc(a.bySeat, func(_ seat, shared *sharedAllowance) bool { return shared.users == 0 && shared.IsFull() })
		a.sweepAt = max(2*len(a.bySeat), fewest)
	}
}

// charge makes a player pay for the call and all that it causes. Streams have a bound of their own, so
// they do not count as calls in flight.
func (c *call) charge(s seat) error {
	allowance, done := c.server.allowances.use(s, c.server.options.PlayerRate)
	c.atEnd(done)
	c.allowance = allowance
	c.ctx = allowance.Paying(c.ctx)
	if err := c.spend(1); err != nil || c.isStream() {
		return err
	}
	c.w = playerWriter{c.w, allowance}
	if err := allowance.StartCall(); err != nil {
		return err
	}
	c.atEnd(allowance.EndCall)
	return nil
}

// checkSolvent refuses a call that a player could not pay for, and charges nothing.
func (c *call) checkSolvent(s seat) error {
	allowance, done := c.server.allowances.use(s, c.server.options.PlayerRate)
	defer done()
	wait := allowance.Spend(1)
	if wait == 0 {
		allowance.Owe(-1)
	}
	return c.refuseFor(wait)
}

// spend pays for requests that are about to run.
func (c *call) spend(requests int) error { return c.refuseFor(c.allowance.Spend(requests)) }

// refuseFor refuses a player who has to wait.
func (c *call) refuseFor(wait time.Duration) error {
	if wait == 0 {
		return nil
	}
	rate := c.server.options.PlayerRate
	return tooMany(wait, "a player may send %v requests a second, and %d at once; large replies and slow calls count as more", rate, host.Burst(rate))
}

// tooMany is a 429 that says when to try again.
func tooMany(wait time.Duration, format string, args ...any) error {
	refusal := refuse(http.StatusTooManyRequests, format, args...)
	refusal.RetryAfter = int((wait + time.Second - 1) / time.Second)
	refusal.Message += fmt.Sprintf("; try again in %d s", refusal.RetryAfter)
	return refusal
}

// tab returns the memory that the call holds. Its world pays if that is open here, and otherwise the server.
func (c *call) tab() *host.Tab {
	if c.held == nil {
		account := c.server.work
		if c.world != nil {
			account = c.world.Work
		}
		c.held = host.NewTab(account, c.allowance)
		c.atEnd(c.held.Release)
	}
	return c.held
}
