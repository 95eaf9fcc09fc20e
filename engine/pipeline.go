package engine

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
// each result to report as it comes. The outcome of a series of calls never depends on where saves split it.
func (w WorldState) Submit(origin Origin, request Request, report func(Result)) WorldState {
	if w.HasRequests() || w.Paused() {
		w = w.EnqueueFrom(origin, request)
	} else {
		report(w.process(queued{request: accepted(request), origin: origin}))
	}
	w.drain(report)
	return w
}

func (w *WorldState) drain(report func(Result)) {
	for w.HasRequests() {
		entry := w.queue.pop(w.Paused())
		if entry == nil {
			return
		}
		report(w.process(*entry))
	}
}

// process runs one request in a transaction, and keeps the draft only if it succeeds.
func (w *WorldState) process(entry queued) Result {
	result := Result{Request: ownCopy(entry.request), Origin: entry.origin, FollowUp: entry.cause != byCaller}
	tx := &Tx{world: *w, entry: entry}
	output, err := entry.request.handle(tx)
	if err != nil {
		result.Rejection = asRejection(err)
		return result
	}
	*w, result.Output, result.Events = tx.world, output, tx.events
	return result
}
