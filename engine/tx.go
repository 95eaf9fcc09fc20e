package engine

import (
	"slices"
	"sync"
)

// A Tx is one request's draft of the next state. Hooks change the world through its methods, each of
// which keeps the world's invariants and changes nothing if it fails. Their errors are [*Rejection]s.
type Tx struct {
	savepoint
	origin      Origin
	unstoppable bool   // the request is a tick or a death, which no hook may stop
	fromScript  bool   // the request is a script's follow-up or timer
	lent        bool   // a hook has had the Tx
	doomed      string // who is dying, if the request is a death
	killer      Agent  // and by whose doing
	unguarded   bool   // a world is being set up
	consulted   bool   // the draft is dropped
	step        stepKind
	ceiling     int64 // on the size of the draft

	// The hook that is running. Those around it keep their frames on Go's stack.
	frame       frame
	budget      Budget
	brokenGuard *Rejection // the first guard that failed inside a hook
	subject     subject    // of the outermost
	watched     bool       // some hook holds an Owner
	tending     string     // the chest whose OnChange is running

	// What scripts have spent, which no rollback gives back.
	limit    allowance
	ledger   ledgerID
	siblings int // other waiting follow-ups that share the ledger
	accounts []account
	account  string
	starved  map[string]bool // the accounts that have been reported as spent
	spenders []account       // what each pack's hooks have taken of the request's account, for messages
}

// A savepoint is the part of a Tx that rolling back restores.
type savepoint struct {
	world    WorldState
	events   []Event
	deferred []deferredCall
	notices  []Notice
	timed    Owner // whose timer is running, wherever it moves; zero once it is gone
	tally    *tally
}

// blankTxs spares most requests their largest allocation.
var blankTxs = sync.Pool{New: func() any { return new(Tx) }}

// release ends a transaction. One that was lent is not used again, so that a hook which keeps it
// against the rules cannot reach a later request.
func (tx *Tx) release() {
	if !tx.lent {
		*tx = Tx{}
		blankTxs.Put(tx)
	}
}

// World returns the draft as it is now, to read from.
func (tx *Tx) World() WorldState { return tx.world }

// Rules returns the rules that the world runs under.
func (tx *Tx) Rules() *GameRules { return tx.world.config.given() }

// begin returns a transaction for a request that has left the queue.
func (w *WorldState) begin(entry queued) *Tx {
	tx := blankTxs.Get().(*Tx)
	tx.world = *w
	tx.origin = entry.origin
	tx.limit = w.config.perRequest
	tx.fromScript = entry.cause == byScript
	tx.ledger = entry.ledger
	tx.account = entry.account
	tx.world.work = 0
	tx.ceiling = w.bytes()
	if entry.cause != byCaller { // so that a timer can set itself again in a full world
		tx.ceiling += entry.bytes
	}
	tx.ceiling = max(tx.ceiling, w.config.maxBytes)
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
			tx.killer = orZero(entry.killer)
		}
	}
	return tx
}
