package engine

import "slices"

// A Budget is what scripts may still spend. Both parts are counted, never timed.
type Budget struct {
	Steps  int64
	Memory int64 // bytes allocated, with no refund for garbage
}

// An allowance is a Budget with the number of follow-ups and timers that scripts may start.
type allowance struct {
	Budget
	followUps int64
}

const (
	// packShare is how many requests' allowances each pack has for its hooks on the ticks and deaths
	// of one input request.
	packShare = 3

	// The steps charged for starting a hook and for rolling one back, so that no number of them is free.
	hookSteps     = 50
	rollbackSteps = 2000

	// messageFactor is the memory charged for each byte of a failure's text, which JSON may make
	// six times as long, in buffers that grow.
	messageFactor = 48

	effectSteps = 2  // for applying any effect, over what its script takes
	stackBytes  = 24 // for a slot of a pile that a hook makes

	// requestAccount pays for the hooks that are not on a tick or a death. The other accounts bear a pack's name.
	requestAccount = ""
)

// An account is what scripts have spent so far, for one input request and its follow-ups.
type account struct {
	Name      string `json:"name"`
	Steps     int64  `json:"steps"`
	Memory    int64  `json:"memory"`
	FollowUps int64  `json:"follow_ups"`
}

// A ledgerID is 0 for none. Only the order of IDs is part of the state.
type ledgerID uint64

// A ledger holds the accounts of an input request for as long as its follow-ups wait. It is part of
// the state, so that a save in their midst changes no verdict.
type ledger struct {
	accounts []account
	waiting  int
}

// begin returns a transaction for a request that has left the queue.
func (w *WorldState) begin(entry queued) *Tx {
	tx := blankTxs.Get().(*Tx)
	tx.world = *w
	tx.origin = entry.origin
	tx.limit = w.config.perRequest
	tx.ledger = entry.ledger
	tx.account = entry.account
	tx.world.work = 0
	if entry.ledger == 0 {
		tx.ledger = ledgerID(w.queue.tickets + 1) // unique, if the request enqueues anything
	} else {
		l, _ := w.queue.ledgers.Get(entry.ledger)
		tx.accounts = slices.Clone(l.accounts)
		tx.siblings = l.waiting - 1
	}
	switch request := entry.request.(type) {
	case Tick:
		tx.unstoppable = true
	case Die:
		// The death goes ahead even if a hook takes the target's last HP first.
		if _, err := w.living(request.Target); err == nil || entry.cause == byEngine {
			tx.unstoppable, tx.doomed = true, request.Target
		}
	}
	return tx
}

// settle records what a transaction spent, be it kept or not, if follow-ups remain to share its accounts.
func (q *queue) settle(tx *Tx, enqueued int) {
	if waiting := tx.siblings + enqueued; waiting > 0 {
		q.ledgers = q.ledgers.Set(tx.ledger, ledger{slices.Clone(tx.accounts), waiting})
	} else {
		q.ledgers = q.ledgers.Delete(tx.ledger)
	}
}

// spent returns the current account. The pointer is good until another account is used.
func (tx *Tx) spent() *account {
	i := slices.IndexFunc(tx.accounts, func(a account) bool { return a.Name == tx.account })
	if i < 0 {
		i = len(tx.accounts)
		tx.accounts = append(tx.accounts, account{Name: tx.account})
	}
	return &tx.accounts[i]
}

// left returns what the current account may still spend.
func (tx *Tx) left() allowance {
	share := int64(packShare)
	spent := tx.spent()
	if tx.account == requestAccount {
		share = 1
	}
	return allowance{
		Budget{max(share*tx.limit.Steps-spent.Steps, 0), max(share*tx.limit.Memory-spent.Memory, 0)},
		share*tx.limit.followUps - spent.FollowUps,
	}
}

// chargeSteps pays for applying effects, which no hook counts itself.
func (tx *Tx) chargeSteps(steps int64) error {
	var left int64
	if tx.inHook {
		left = tx.budget.Steps
		tx.budget.Steps = max(tx.budget.Steps-steps, 0)
	} else {
		left = tx.left().Steps
		tx.spent().Steps += steps
	}
	if steps > left {
		return reject(ScriptLimit, "effects' scripts used up the request's budget of steps")
	}
	return nil
}

// chargeFollowUp pays for one follow-up or timer.
func (tx *Tx) chargeFollowUp() error {
	if tx.left().followUps <= 0 {
		return reject(ScriptLimit, "script used up its budget of follow-ups and timers (the setting script_follow_ups is %d)", tx.limit.followUps)
	}
	tx.spent().FollowUps++
	return nil
}
