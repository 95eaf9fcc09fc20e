package engine

// A frame is one running hook. Only guards and exports run inside another.
type frame struct {
	pack     string
	depth    int // 0 outside any hook
	readOnly bool
	session  any
	inner    Budget // what the hooks inside it have spent
}

func (tx *Tx) inHook() bool { return tx.frame.depth > 0 }

// ReadOnly reports whether the running hook is a guard, or runs inside a guard or a [WorldState.Consult].
// Whatever it writes is dropped, so a script should be told not to.
func (tx *Tx) ReadOnly() bool { return tx.frame.readOnly }

// Session returns what the running hook, or else the nearest one around it, gave to [Tx.SetSession].
func (tx *Tx) Session() any { return tx.frame.session }

// SetSession lets an interpreter find its own state again in the hooks that run inside this one.
func (tx *Tx) SetSession(session any) { tx.frame.session = session }

// call runs one hook, within a request's budget and what its account has left.
func (tx *Tx) call(hook Hook, call Call) (Value, error) { return tx.callAs(&hook, &call, false) }

func (tx *Tx) callAs(hook *Hook, call *Call, readOnly bool) (Value, error) {
	tx.payWork()
	if tx.inHook() {
		return tx.callInside(hook, call, readOnly)
	}
	tx.spent().Steps += hookSteps
	left := tx.left()
	granted := Budget{min(left.Steps, tx.limit.Steps), min(left.Memory, tx.limit.Memory)}
	call.Request = unshared(call.Request)
	tx.lent = true
	tx.budget = granted
	tx.subject = subject{call.target(), call.Entity.entry.arrival}
	output, used, err := tx.enter(frame{pack: hook.Pack, depth: 1, readOnly: readOnly}, hook, call)
	tx.watched = false
	tx.notices = nil
	spent := tx.spent()
	spent.Steps += used.Steps
	spent.Memory += used.Memory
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

// callInside runs a hook on the budget of the one that is running.
func (tx *Tx) callInside(hook *Hook, call *Call, readOnly bool) (Value, error) {
	outer := tx.frame
	if outer.depth > MaxNesting {
		return nil, reject(ScriptLimit, "calls and guards are nested deeper than the limit of %d", MaxNesting)
	}
	tx.budget.Steps -= hookSteps
	if err := tx.checkBudget(); err != nil {
		return nil, err
	}
	readOnly = readOnly || outer.readOnly || tx.consulted
	output, _, err := tx.enter(frame{pack: hook.Pack, depth: outer.depth + 1, readOnly: readOnly, session: outer.session}, hook, call)
	return output, err
}

// enter runs a hook in a frame, and returns what it spent.
func (tx *Tx) enter(f frame, hook *Hook, call *Call) (output Value, used Budget, err error) {
	outer, granted := tx.frame, tx.budget
	tx.frame = f
	audited := tx.world.config.audited && !f.readOnly
	if audited {
		tx.attribute(outer.pack)
	}
	output, err = hook.Run(tx, *call)
	if audited {
		tx.attribute(f.pack)
	}
	used.Steps = granted.Steps - min(max(tx.budget.Steps, 0), granted.Steps)
	used.Memory = granted.Memory - min(max(tx.budget.Memory, 0), granted.Memory)
	inner := tx.frame.inner
	tx.noteSpender(hook.Pack, Budget{used.Steps - inner.Steps, used.Memory - inner.Memory})
	outer.inner = Budget{outer.inner.Steps + used.Steps, outer.inner.Memory + used.Memory}
	tx.frame = outer
	return output, used, err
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
			tx.callAlone(&hook, &call)
		} else if err := tx.callWhole(hook, call); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) callAlone(hook *Hook, call *Call) {
	tx.alone(hook.Pack, call.target(), func() error {
		_, err := tx.callAs(hook, call, false)
		return err
	})
}

// alone runs a hook, and those that it sets off, on its own pack's account. If one fails, they alone are
// rolled back, and reported. It reports whether they failed for want of what the pack had spent before.
func (tx *Tx) alone(pack, target string, run func() error) (cutShort bool) {
	if tx.starved[pack] {
		tx.world.work += 2
		return true
	}
	tx.payWork()
	outer := tx.account
	tx.account = pack
	tx.spenders = tx.spenders[:0]
	had := tx.left()
	before := tx.savepoint
	tx.deferred = nil
	err := run()
	if err == nil {
		err = tx.callDeferred()
	}
	if err == nil {
		tx.deferred = before.deferred
	} else {
		tx.savepoint = before
		tx.spent().Steps += rollbackSteps
		left := tx.left()
		cutShort = (left.Steps == 0 && had.Steps < tx.limit.Steps) || (left.Memory == 0 && had.Memory < tx.limit.Memory)
		tx.reportAlone(target, asRejection(err), left)
	}
	tx.account = outer
	return cutShort
}

func (tx *Tx) reportAlone(target string, failure *Rejection, left allowance) {
	if len(tx.spenders) > 1 { // otherwise the hook's own place says it all
		tx.blameSpender(failure)
	}
	tx.reportFailures(target, failure)
	if left.Steps == 0 || left.Memory == 0 {
		tx.starve(tx.account)
		tx.reportFailures("", reject(ScriptLimit, "the pack %s has used up its budget, so its other hooks on this request are skipped", tx.account))
	}
}

// Consult runs a hook for its output alone, on a budget of its own: whatever it writes is dropped.
// The error is a [*Rejection].
func (w WorldState) Consult(hook Hook, call Call, budget Budget) (Value, error) {
	tx := w.consultation(budget)
	if call.Request != nil {
		call.Request = ownCopy(call.Request)
	}
	output, err := tx.call(hook, call)
	if err != nil {
		return nil, asRejection(err)
	}
	return output, nil
}

func (w *WorldState) consultation(budget Budget) *Tx {
	tx := w.begin(queued{})
	tx.limit.Budget = budget
	tx.consulted = true
	tx.liftCeiling()
	return tx
}
