package engine

import "sync"

// A Tx is one request's draft of the next state. Hooks change the world through its methods, each of
// which keeps the world's invariants and changes nothing if it fails. Their errors are [*Rejection]s.
type Tx struct {
	savepoint
	origin      Origin
	unstoppable bool   // the request is a tick or a death, which no hook may stop
	lent        bool   // a hook has had the Tx
	doomed      string // who is dying, if the request is a death

	// The hook that is running.
	inHook bool
	pack   string
	budget Budget

	// What scripts have spent, which no rollback gives back.
	limit    allowance
	ledger   ledgerID
	siblings int // other waiting follow-ups that share the ledger
	accounts []account
	account  string
	starved  map[string]bool // the packs that have been told that their account is spent
}

// A savepoint is the part of a Tx that rolling back restores.
type savepoint struct {
	world    WorldState
	events   []Event
	deferred []deferredCall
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

func (tx *Tx) emit(event Event) {
	if tx.events == nil {
		tx.events = []Event{event} // most requests have one, and this is quicker than growing
	} else {
		tx.events = append(tx.events, event)
	}
}

func (tx *Tx) push(request Request, cause cause, account string) {
	tx.world.queue.push(&queued{request: request, origin: tx.origin, cause: cause, ledger: tx.ledger, account: account})
}

// store puts back a changed copy of an entity, and sends for its death if its last HP has just gone.
func (tx *Tx) store(e *Entity) {
	if e.hp == 0 && !e.entry.dead && e.ID() != tx.doomed {
		tx.push(Die{Target: e.ID()}, byEngine, tx.account)
	}
	tx.world.entities.store(e)
}

// restat works out an entity's stats again. An effect that fails rejects the request.
func (tx *Tx) restat(e *Entity) error {
	return e.restat(func(steps int64, failure error) error {
		overspent := tx.chargeSteps(effectSteps + steps)
		if failure == nil {
			return overspent
		}
		return failure
	})
}

// restatLeniently is restat for what no effect may stop. Failures become events.
func (tx *Tx) restatLeniently(e *Entity) {
	tx.reportFailures(e.ID(), e.restatLeniently()...)
	tx.world.work += int64(e.statSteps)
}

// reportFailures turns script failures that reject nothing into events.
func (tx *Tx) reportFailures(target string, failures ...error) {
	for _, failure := range failures {
		tx.emit(Event{Name: EventScriptFailed, Target: target, Failure: asRejection(failure)})
	}
}

func (tx *Tx) damage(target *Entity, amount int) {
	*target, _ = target.TakeDamage(amount)
	tx.emit(Event{Name: EventDamage, Target: target.ID(), Amount: amount})
}

func (tx *Tx) heal(target *Entity, amount int) {
	before := target.hp
	*target = target.Heal(amount)
	if target.hp > before {
		tx.emit(Event{Name: EventHeal, Target: target.ID(), Amount: target.hp - before})
	}
}

// addEffects gives an entity effects one by one, so that HP is cut the moment that its max drops.
func (tx *Tx) addEffects(target *Entity, effects ...TimedEffect) error {
	for _, effect := range effects {
		added, err := target.addEffect(effect)
		if added {
			err = tx.restat(target)
		}
		if err != nil {
			return err
		}
		if added {
			tx.later(effect.Effect.def.OnAdd, Call{Entity: *target, Value: effect.Value})
		}
	}
	return nil
}
