package engine

import (
	"cmp"
	"slices"
	"strings"
)

// Audited returns the same state, with a [Result.Audit] for each request that changes it or a state that follows
// from it. Like a mark, that is no part of the world, and a load does not keep it.
func (w WorldState) Audited() WorldState {
	if !w.config.audited {
		w.config = new(*w.config)
		w.config.audited = true
	}
	return w
}

// An Audit says what one request did to the number of each item in the world.
type Audit struct {
	Before WorldState // the state that the request met
	Flows  []Flow     // in order of item; none for an item that only changed hands
}

// A Flow is items that came into the world, or left it. A request's flows of one item all have the same sign.
type Flow struct {
	Item  string
	Pack  string // whose hook did it, or "" for the engine
	Count int    // negative if they were destroyed
}

// A tally is what a request's hooks have done to items so far. It never changes, so it rolls back with the draft.
type tally struct {
	counted holdings // the draft, when a hook last began or ended
	flows   *flowList
}

type flowList struct {
	Flow
	earlier *flowList
}

// attribute counts what has changed since a hook last began or ended as a pack's doing, or for "" as nobody's.
func (tx *Tx) attribute(pack string) {
	now := tx.world.holdings()
	if tx.tally != nil && tx.tally.counted.stamps == now.stamps {
		return
	}
	next := &tally{counted: now, flows: orZero(tx.tally).flows}
	if pack != "" {
		for _, t := range netted(appendTransfers(nil, &tx.tally.counted, &now), compareItems) {
			next.flows = &flowList{Flow{t.Item, pack, t.Count}, next.flows}
		}
	}
	tx.tally = next
}

// audit compares the draft with the state that the request met. Hooks only decide whose each change is.
func (tx *Tx) audit(before *WorldState) *Audit {
	audit := &Audit{Before: *before}
	was, is := before.holdings(), tx.world.holdings()
	var room [8]Transfer
	changes := netted(appendTransfers(room[:0], &was, &is), compareItems)
	if len(changes) == 0 {
		return audit
	}
	scripted := tx.tally.byItemAndPack()
	for _, change := range changes {
		first, _ := slices.BinarySearchFunc(scripted, change.Item, func(f Flow, item string) int { return strings.Compare(f.Item, item) })
		last := first
		for last < len(scripted) && scripted[last].Item == change.Item {
			last++
		}
		audit.Flows = appendShares(audit.Flows, Flow{Item: change.Item, Count: change.Count}, scripted[first:last])
	}
	return audit
}

func (t *tally) byItemAndPack() (flows []Flow) {
	if t == nil || t.flows == nil {
		return nil
	}
	sums := map[Flow]int{}
	for f := t.flows; f != nil; f = f.earlier {
		sums[Flow{Item: f.Item, Pack: f.Pack}] += f.Count
	}
	for f, count := range sums {
		flows = append(flows, Flow{f.Item, f.Pack, count})
	}
	slices.SortFunc(flows, func(a, b Flow) int { return cmp.Or(strings.Compare(a.Item, b.Item), strings.Compare(a.Pack, b.Pack)) })
	return flows
}

// appendShares divides an item's net change among those who worked towards it: first the engine, then the packs.
func appendShares(flows []Flow, net Flow, scripted []Flow) []Flow {
	left := net.Count
	take := func(f Flow) {
		f.Count = min(max(f.Count, min(left, 0)), max(left, 0))
		if f.Count != 0 {
			flows = append(flows, f)
			left -= f.Count
		}
	}
	for _, f := range scripted {
		net.Count -= f.Count
	}
	take(net)
	for _, f := range scripted {
		take(f)
	}
	return flows
}
