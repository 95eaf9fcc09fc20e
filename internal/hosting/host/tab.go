package host

import "github.com/sandboxctl/sandboxctl/internal/hosting/memory"

// tabStep is the unit in which a Tab takes memory. Less than one is free, so that a server which is short of
// memory still answers small calls, such as the operator's to remove a world.
const tabStep = 16 << 10

// A Tab is the memory that one call holds: its body, its results and its reply. It counts against both the
// server's budget and its player's bound. It is for one goroutine at a time.
type Tab struct {
	hold  *memory.Hold
	payer *Allowance
	bytes int64
	taken int64 // bytes, rounded down to a step
}

// NewTab returns an empty tab, which the caller must release.
func NewTab(account *memory.Account, payer *Allowance) *Tab {
	return &Tab{hold: account.NewHold(), payer: payer}
}

// Bytes returns what the tab holds.
func (t *Tab) Bytes() int64 { return t.bytes }

// Add holds more bytes. If it returns [ErrUnread] or memory.ErrFull, it holds what it did before.
func (t *Tab) Add(bytes int) error { return t.Resize(t.bytes + int64(bytes)) }

// Resize is Add for a new total. It never refuses a smaller one.
func (t *Tab) Resize(bytes int64) error {
	taken := bytes - bytes%tabStep
	if more := taken - t.taken; more != 0 {
		if err := t.payer.hold(more, taken); err != nil {
			return err
		}
		if err := t.hold.Resize(taken); err != nil {
			_ = t.payer.hold(-more, t.taken) // only growth is refused
			return err
		}
	}
	t.bytes, t.taken = bytes, taken
	return nil
}

// Release gives back all of the tab, which may then be used again.
func (t *Tab) Release() {
	_ = t.Resize(0) // only growth is refused
}

// hold counts more bytes for a tab that will then have so many. A tab that is alone may pass the bound, so
// that no reply is too large ever to be read.
func (a *Allowance) hold(more, ofTab int64) error {
	if a == nil {
		return nil
	}
	held := a.held.Add(more)
	if more > 0 && held > max(maxHeld, ofTab) {
		a.held.Add(-more)
		return ErrUnread
	}
	return nil
}
