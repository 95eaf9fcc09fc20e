package engine

import "strings"

// ProcessNextRequest handles the first request in the queue. A rejected request leaves the queue and
// changes nothing else. While the world is paused, only the first Join or Inspect is handled. If
// there is nothing to handle, the state comes back as it was, with a result that is not [Result.Handled].
func (w WorldState) ProcessNextRequest() (WorldState, Result) {
	entry := w.queue.pop(w.Paused())
	if entry == nil {
		return w, Result{}
	}
	result := w.process(*entry)
	return w, result
}

// ProcessAll handles requests, follow-ups included, until none is left or the world is paused.
func (w WorldState) ProcessAll() (WorldState, []Result) {
	var results []Result
	w.drain(func(result Result) { results = append(results, result) })
	return w, results
}

// Submit is [WorldState.EnqueueFrom] followed by [WorldState.ProcessAll], but faster, and it hands
// each result to report, which must not be nil. The outcome of a series of calls never depends on where saves split it.
func (w WorldState) Submit(origin Origin, request Request, report func(Result)) WorldState {
	if w.waiting() > 0 || w.paused() {
		w = w.EnqueueFrom(origin, request)
	} else {
		report(w.process(queued{request: accepted(request), origin: origin}))
	}
	w.drain(report)
	return w
}

// SubmitNow is [WorldState.Submit] for a live world, where nothing should wait: while the world is
// paused, all but a Join or an Inspect is rejected with [Paused]. The first result is the request's own.
func (w WorldState) SubmitNow(origin Origin, request Request, report func(Result)) WorldState {
	entry := queued{request: accepted(request), origin: origin}
	if w.Paused() && !entry.jumpsPause() {
		report(Result{Request: entry.request, Origin: origin, Rejection: &Rejection{Code: Paused, Message: "the world is paused until a player joins"}})
		return w
	}
	report(w.process(entry))
	w.drain(report)
	return w
}

// Same reports whether a state is the very one that other is, as after requests that wrote nothing.
// It costs nothing, but may be false for states that are equal; [WorldState.Hash] tells those.
func (w WorldState) Same(other WorldState) bool { return w == other }

func (w *WorldState) drain(report func(Result)) {
	for w.waiting() > 0 {
		entry := w.queue.pop(w.paused())
		if entry == nil {
			return
		}
		report(w.process(*entry))
	}
}

// process runs one request in a transaction, and keeps the draft only if it succeeds.
func (w *WorldState) process(entry queued) Result {
	result := Result{Request: unshared(entry.request), Origin: entry.origin, FollowUp: entry.cause != byCaller}
	tx := w.begin(entry)
	waiting := w.waiting()
	output := Value(nil)
	err := tx.checkAffordable(entry)
	if err == nil {
		output, err = tx.run(entry.request)
	}
	if err != nil && entry.cause == byScript {
		tx.world.work += w.config.rules.RejectionSteps(asRejection(err).Code)
	}
	tx.payWork()
	if err != nil {
		result.Rejection = asRejection(err)
		tx.blameSpender(result.Rejection)
	} else {
		if tx.brokenGuard != nil {
			tx.events = append(tx.events, Event{Name: EventScriptFailed, Failure: tx.brokenGuard})
		}
		result.Output = output
		result.Events = tx.events
	}
	if _, readOnly := entry.request.(Inspect); err == nil && !readOnly {
		if w.config.audited {
			result.Audit = tx.audit(w)
		}
		*w = tx.world
	}
	w.queue.settle(tx, w.waiting()-waiting)
	tx.release()
	return result
}

// run is the one pipeline of built-in requests and those of packs: before hooks, handler, after hooks.
func (tx *Tx) run(request Request) (Value, error) {
	rules := tx.world.config.rules
	key := request.Type()
	if _, custom := request.(Custom); custom {
		key = strings.ToLower(key)
	}
	request = tx.world.conform(key, request)
	switch request.(type) {
	case invalid, Action:
		return request.handle(tx)
	}
	if err := tx.world.checkRoleFor(key, request); err != nil {
		return nil, err
	}
	if err := tx.callAll(rules.before[key], request); err != nil {
		return nil, err
	}
	output, err := request.handle(tx)
	if err != nil {
		return nil, err
	}
	if tx.unstoppable {
		tx.callDeferredAlone()
		err = tx.callAll(rules.after[key], request)
		tx.callDeferredAlone() // the listeners for those hooks' failures
		return output, err
	}
	err = tx.checkMemory(WorldFull)
	if err == nil {
		err = tx.callDeferred()
	}
	if err == nil {
		err = tx.callAll(rules.after[key], request)
	}
	return output, err
}
