package engine

import (
	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// An Origin says where a request came from. It comes back in the results of the request and of its
// follow-ups, but is no part of the state: it is neither hashed nor saved.
type Origin struct {
	File string
	Line int
}

// A cause says who sent a request.
type cause uint8

const (
	byCaller cause = iota
	byEngine       // the Die that follows a loss of all HP
	byScript
)

type queued struct {
	request Request
	origin  Origin
	cause   cause
	bytes   int64  // what it adds to the world's size
	killer  *Agent // for the engine's Die

	// For a follow-up, where its scripts' work is charged.
	ledger  ledgerID
	account string
}

// jumpsPause reports whether the request is handled even while the world is paused.
func (q *queued) jumpsPause() bool {
	switch q.request.(type) {
	case Join, Inspect, invalid:
		return true
	}
	return false
}

// A queue holds the waiting requests by ticket. Only the order of tickets is part of the state.
type queue struct {
	waiting persist.Map[uint64, *queued]
	urgent  persist.Map[uint64, struct{}] // those that jump a pause
	ledgers persist.Map[ledgerID, ledger] // of the input requests whose follow-ups are waiting
	tickets uint64
	bytes   int64
}

func (q *queue) push(entry *queued) {
	if entry.cause != byEngine { // a death is free, so that a full world can still lose its mobs
		entry.bytes = bytesOfRequest(entry.request)
	}
	q.bytes += entry.bytes
	q.tickets++
	q.waiting = q.waiting.Set(q.tickets, entry)
	if entry.jumpsPause() {
		q.urgent = q.urgent.Set(q.tickets, struct{}{})
	}
}

// pop removes and returns the request to handle next, or nil.
func (q *queue) pop(paused bool) *queued {
	ticket, _, _ := q.waiting.First()
	if paused {
		ticket, _, _ = q.urgent.First()
	}
	entry, found := q.waiting.Get(ticket) // no request has ticket 0
	if found {
		q.waiting = q.waiting.Delete(ticket)
		q.urgent = q.urgent.Delete(ticket)
		q.bytes -= entry.bytes
	}
	return entry
}

// Enqueue returns the state with a request at the end of the queue. The state keeps its own copy.
// If [MaxWaiting] requests already wait, any but a Join or an Inspect is rejected with [QueueFull]. If
// it would wait in a paused world that has no room for it, it is rejected with [WorldFull].
func (w WorldState) Enqueue(request Request) WorldState { return w.EnqueueFrom(Origin{}, request) }

// EnqueueFrom is [WorldState.Enqueue] for a request whose results should say where it came from.
func (w WorldState) EnqueueFrom(origin Origin, request Request) WorldState {
	entry := &queued{request: accepted(request), origin: origin}
	switch {
	case entry.jumpsPause():
	case w.Waiting() >= MaxWaiting:
		entry.request = newInvalid(request.Type(), reject(QueueFull, "%d requests are already waiting, which is the limit", MaxWaiting))
	case w.Paused() && w.bytes()+bytesOfRequest(entry.request) > w.config.maxBytes:
		entry.request = newInvalid(request.Type(), w.tooLarge(WorldFull))
	}
	w.queue.push(entry)
	return w
}

// HasRequests reports whether any request is waiting, be the world paused or not.
func (w WorldState) HasRequests() bool { return w.Waiting() > 0 }

// Waiting returns the number of requests in the queue.
func (w WorldState) Waiting() int { return w.waiting() }

// Paused reports whether requests must wait for a player to join. The setting pause_when_empty = false
// turns that off.
func (w WorldState) Paused() bool { return w.paused() }

// paused and waiting spare each request the copies of the state that the exported methods make, even inlined.
func (w *WorldState) paused() bool { return w.config.pauseWhenEmpty && w.present.Len() == 0 }
func (w *WorldState) waiting() int { return w.queue.waiting.Len() }

// Enqueue adds a follow-up to the end of the queue. It shares the budget of the input request.
func (tx *Tx) Enqueue(request Request) error {
	if tx.world.Waiting() >= MaxWaiting {
		return reject(ScriptLimit, "%d requests are already waiting, which is the limit", MaxWaiting)
	}
	err := tx.chargeFollowUp()
	if err == nil {
		tx.world.queue.push(tx.followUp(accepted(request), byScript, tx.account))
	}
	return err
}

func (tx *Tx) followUp(request Request, cause cause, account string) *queued {
	return &queued{request: request, origin: tx.origin, cause: cause, ledger: tx.ledger, account: account}
}
