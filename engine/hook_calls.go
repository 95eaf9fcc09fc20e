package engine

// A deferredCall is a hook that waits for the handler or hook that set it off to return. So hooks
// never run inside one another, and each sees its pack's data as the last one left it.
type deferredCall struct {
	hook Hook
	call Call
}

func (tx *Tx) later(hook Hook, call Call) {
	if hook.exists() {
		tx.deferred = append(tx.deferred, deferredCall{hook, call})
	}
}

// laterWith is later for a hook that takes a request. Most items have none, so it makes the call only if there is one.
func laterWith[R Request](tx *Tx, hook *Hook, request R) {
	if hook.exists() {
		tx.later(*hook, Call{Request: request})
	}
}

// call runs one hook, within a request's budget and what its account has left.
func (tx *Tx) call(hook Hook, call Call) (Value, error) {
	tx.payWork()
	tx.spent().Steps += hookSteps
	left := tx.left()
	granted := Budget{min(left.Steps, tx.limit.Steps), min(left.Memory, tx.limit.Memory)}
	if call.Request != nil {
		call.Request = ownCopy(call.Request)
	}
	tx.lent = true
	tx.inHook = true
	tx.pack = hook.Pack
	tx.budget = granted
	output, err := hook.Run(tx, call)
	tx.inHook = false
	spent := tx.spent()
	spent.Steps += granted.Steps - min(max(tx.budget.Steps, 0), granted.Steps)
	spent.Memory += granted.Memory - min(max(tx.budget.Memory, 0), granted.Memory)
	if err != nil {
		failure := asRejection(err)
		spent.Memory += messageFactor * int64(len(failure.Message)+len(failure.Traceback))
	}
	if err == nil && left.Steps == 0 {
		err = reject(ScriptLimit, "the hooks of %s used up the budget of steps", hook.Pack)
	}
	if err == nil {
		err = tx.CheckMemory()
	}
	return output, err
}

func (tx *Tx) callDeferred() error {
	for len(tx.deferred) > 0 {
		next := tx.deferred[0]
		tx.deferred = tx.deferred[1:]
		if e := next.call.Entity; e.profile != nil {
			next.call.Entity = *tx.world.entities.copyAt(e.entry.arrival, tx.world.tick)
		}
		if _, err := tx.call(next.hook, next.call); err != nil {
			return err
		}
	}
	return nil
}

// callWhole runs a hook and those that it sets off.
func (tx *Tx) callWhole(hook Hook, call Call) error {
	if _, err := tx.call(hook, call); err != nil {
		return err
	}
	return tx.callDeferred()
}

// callAll runs the hooks of a request, and stops at the first that fails unless the request is unstoppable.
func (tx *Tx) callAll(hooks []Hook, request Request) error {
	for _, hook := range hooks {
		call := (Call{Request: request})
		if tx.unstoppable {
			tx.callGuarded(hook, call)
		} else if err := tx.callWhole(hook, call); err != nil {
			return err
		}
	}
	return nil
}

// callGuarded runs a hook on its own pack's account. If it fails, it alone is rolled back, and reported.
func (tx *Tx) callGuarded(hook Hook, call Call) {
	if tx.starved[hook.Pack] {
		tx.world.work += 2
		return
	}
	tx.payWork()
	outer := tx.account
	defer func() { tx.account = outer }()
	tx.account = hook.Pack
	before := tx.savepoint
	err := tx.callWhole(hook, call)
	if err == nil {
		return
	}
	tx.savepoint = before
	tx.spent().Steps += rollbackSteps
	target := ""
	if call.Entity.profile != nil {
		target = call.Entity.ID()
	}
	tx.reportFailures(target, err)
	if left := tx.left(); left.Steps == 0 || left.Memory == 0 {
		tx.starve(hook.Pack)
		tx.reportFailures("", reject(ScriptLimit, "the pack %s has used up its budget, so its other hooks on this request are skipped", hook.Pack))
	}
}

// Consult runs a hook for its output alone, on a budget of its own: whatever it writes is dropped.
// The error is a [*Rejection].
func (w WorldState) Consult(hook Hook, call Call, budget Budget) (Value, error) {
	tx := w.begin(queued{})
	tx.limit.Budget = budget
	tx.liftCeiling()
	output, err := tx.call(hook, call)
	if err != nil {
		return nil, asRejection(err)
	}
	return output, nil
}
