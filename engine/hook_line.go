package engine

// A deferredCall is a hook that waits for the handler or hook that set it off to return. So each hook sees
// a world that is whole, and its pack's data as the last one left it. A cascade makes many, so they are small.
type deferredCall struct {
	hook *Hook
	call *Call // nil if the fields below say it all

	entity       arrival // if given, the hook gets it as it is by then, and is skipped if it is gone
	block        Item    // if given, the hook is skipped unless that is still at
	at, neighbor cellKey
	chest        string // if given, the hook is the OnChange that it has by then, which a swap may change
}

// later puts a hook in line, for a request or an entity.
func (tx *Tx) later(hook *Hook, call Call) {
	if hook.exists() {
		tx.deferred = append(tx.deferred, deferredCall{hook: hook, call: new(call), entity: call.Entity.entry.arrival})
	}
}

// laterWith is later for a hook that takes a request. Most items have none, so it makes the call only if there is one.
func laterWith[R Request](tx *Tx, hook *Hook, request R) {
	if hook.exists() {
		tx.later(hook, Call{Request: request})
	}
}

// setOff puts in line a hook that a change to the world sets off.
func (tx *Tx) setOff(d deferredCall) {
	if !d.hook.exists() {
		return
	}
	tx.budget.Steps -= deferredSteps
	tx.budget.Memory -= deferredBytes
	if d.call != nil {
		tx.budget.Memory -= callBytes
	}
	tx.deferred = append(tx.deferred, d)
}

// next takes the first hook out of the line, and reports whether what it is about is still there.
func (tx *Tx) next() (d deferredCall, call Call, current bool) {
	w := &tx.world
	d = tx.deferred[0]
	tx.deferred = tx.deferred[1:]
	call = Call{At: d.at.cell(), Neighbor: d.neighbor.cell()}
	if d.call != nil {
		call = *d.call
	}
	if d.entity != 0 {
		if !w.entities.byArrival.Has(d.entity) {
			return d, call, false
		}
		call.Entity = *w.entities.copyAt(d.entity, w.tick)
	}
	if d.chest != "" {
		h := w.holderOf(d.chest)
		call.At = h.cell.cell()
		d.hook = &w.blocks.at(call.At).get().OnChange
		return d, call, h.kind == aChest && d.hook.exists()
	}
	return d, call, d.block == Item{} || w.blocks.at(call.At) == d.block
}

func (tx *Tx) callWaiting(d deferredCall, call Call) error {
	tx.tending = d.chest
	_, err := tx.call(*d.hook, call)
	tx.tending = ""
	return err
}

// callDeferred runs the hooks in line, and those that they set off, until one fails.
func (tx *Tx) callDeferred() error {
	for len(tx.deferred) > 0 {
		d, call, current := tx.next()
		if !current {
			continue
		}
		if err := tx.callWaiting(d, call); err != nil {
			return err
		}
	}
	return nil
}

// callDeferredAlone is callDeferred for what a tick or a death has itself set off. Each fails alone.
func (tx *Tx) callDeferredAlone() {
	for len(tx.deferred) > 0 {
		d, call, current := tx.next()
		if !current {
			continue
		}
		waiting := len(tx.deferred)
		tx.alone(d.hook.Pack, call.target(), func() error { return tx.callWaiting(d, call) })
		if call.Event != nil && call.Event.Failure != nil {
			tx.deferred = tx.deferred[:waiting] // or a listener for failures that fails would hear itself
		}
	}
}
