package engine

// SubmitHook is [WorldState.SubmitNow] for a hook that stands in for a request's handler, even while the world
// is paused. It is for tests: no log can hold a function, so a world that is served must not use it.
func (w WorldState) SubmitHook(origin Origin, hook Hook, report func(Result)) WorldState {
	report(w.process(queued{request: hookRequest{&hook}, origin: origin}))
	w.drain(report)
	return w
}

// A hookRequest never waits in a queue, and so is never saved.
type hookRequest struct{ hook *Hook }

func (hookRequest) Type() string            { return "(hook)" }
func (r hookRequest) fields(*codec) Request { return r }

func (r hookRequest) handle(tx *Tx) (Value, error) { return tx.call(*r.hook, Call{}) }
