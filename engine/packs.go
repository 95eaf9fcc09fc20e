package engine

import (
	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

// A packState is what a world keeps for one pack.
type packState struct {
	version    version.Version // the latest that the world has been opened with
	data       Table
	timers     persist.Map[int64, requestList] // by the tick on which they are due
	timerCount int
}

// A requestList is numbered from 0.
type requestList = persist.Map[int, Request]

func (p packState) isBlank() bool { return savedTable{p.data}.IsZero() && p.timerCount == 0 }

func (p *packState) addTimer(due int64, request Request) {
	requests, _ := p.timers.Get(due)
	p.timers = p.timers.Set(due, requests.Set(requests.Len(), request))
	p.timerCount++
}

func (w *WorldState) pack(name string) packState {
	state, _ := w.packs.Get(name)
	return state
}

// Data returns a pack's own table, which its hooks write with [Tx.SetData].
func (w WorldState) Data(pack string) Table { return w.pack(pack).data }

// View returns, by pack, what each pack's View hook lets a player see of its data. It changes nothing,
// not even the random generator. The error is the [*Rejection] of a hook that failed.
func (w WorldState) View(playerID string) (Table, error) {
	views := Table{object: true}
	for _, pack := range w.config.rules.packs {
		if pack.View != nil {
			view, err := w.PackView(pack.Name, playerID)
			if err != nil {
				return Table{}, err
			}
			views = views.With(pack.Name, view)
		}
	}
	return views, nil
}

// PackView is one pack's part of [WorldState.View], which is nil if it has no View hook.
func (w WorldState) PackView(pack, playerID string) (Value, error) {
	for _, def := range w.config.rules.packs {
		if def.Name == pack && def.View != nil {
			return w.Consult(Hook{pack, def.View}, Call{PlayerID: playerID}, w.config.perRequest.Budget)
		}
	}
	return nil, nil
}

// Consult runs a hook for its output alone, on a budget of its own: whatever it writes is dropped.
// The error is a [*Rejection].
func (w WorldState) Consult(hook Hook, call Call, budget Budget) (Value, error) {
	tx := w.begin(queued{})
	tx.limit.Budget = budget
	output, err := tx.call(hook, call)
	if err != nil {
		return nil, asRejection(err)
	}
	return output, nil
}

// Data returns the table of the running hook's pack.
func (tx *Tx) Data() Table { return tx.world.pack(tx.pack).data }

// SetData replaces the table of the running hook's pack. Its numbers must be finite, it may nest
// [MaxValueDepth] deep, and it may not grow past the setting script_data.
func (tx *Tx) SetData(data Table) error {
	state, err := tx.ownPack()
	if err != nil {
		return err
	}
	if err := data.checkSavable(); err != nil {
		return err
	}
	if limit := tx.world.config.maxDataBytes; data.Bytes() > max(limit, state.data.Bytes()) {
		return reject(ScriptLimit, "the data of %s would pass the limit of %d bytes (the setting script_data)", tx.pack, limit)
	}
	state.data = data
	tx.world.packs = tx.world.packs.Set(tx.pack, state)
	return nil
}

func (tx *Tx) ownPack() (packState, error) {
	state, ok := tx.world.packs.Get(tx.pack)
	if !ok {
		return state, reject(ScriptError, "the hook's pack %q is not among the rules' packs", tx.pack)
	}
	return state, nil
}

// Enqueue adds a follow-up to the end of the queue. It shares the budget of the input request.
func (tx *Tx) Enqueue(request Request) error {
	if tx.world.Waiting() >= MaxWaiting {
		return reject(ScriptLimit, "%d requests are already waiting, which is the limit", MaxWaiting)
	}
	err := tx.chargeFollowUp()
	if err == nil {
		tx.push(accepted(request), byScript, tx.account)
	}
	return err
}

// After sets a timer, which is saved with the world: the request becomes a follow-up of the tick that
// is so many ticks from now. Timers wait while their pack is not loaded.
func (tx *Tx) After(ticks int64, request Request) error {
	state, err := tx.ownPack()
	switch {
	case err != nil:
		return err
	case ticks < 1 || ticks > MaxWhole-tx.world.tick:
		return reject(BadRequest, "ticks is %d; it must be at least 1, and end before tick 2^53", ticks)
	case state.timerCount >= MaxTimers:
		return reject(ScriptLimit, "%s already has %d timers, which is the limit", tx.pack, MaxTimers)
	}
	if err := tx.chargeFollowUp(); err != nil {
		return err
	}
	state.addTimer(tx.world.tick+ticks, accepted(request))
	tx.world.packs = tx.world.packs.Set(tx.pack, state)
	return nil
}

// fireTimers enqueues what is due: pack by pack, then by tick, then in the order set.
func (tx *Tx) fireTimers() {
	w := &tx.world
	for i := range w.config.rules.packs {
		name := w.config.rules.packs[i].Name
		state := w.pack(name)
		for due, requests := range state.timers.All() {
			if due > w.tick {
				break
			}
			for _, request := range requests.All() {
				tx.push(request, byScript, name)
			}
			state.timers = state.timers.Delete(due)
			state.timerCount -= requests.Len()
			w.packs = w.packs.Set(name, state)
		}
	}
}

// created runs the packs' Create hooks on a new world.
func (w WorldState) created() (WorldState, error) {
	return w.setUp(func(pack PackDef) []HookFunc { return pack.Create })
}

// migrated runs, on a loaded world, the migrations that its packs have gained since it was saved.
func (w WorldState) migrated() (WorldState, error) {
	saved := w.packs
	return w.setUp(func(pack PackDef) (hooks []HookFunc) {
		state, wasLoaded := saved.Get(pack.Name)
		for _, m := range pack.Migrations {
			if wasLoaded && m.version.Compare(state.version) > 0 {
				hooks = append(hooks, m.Run)
			}
		}
		return hooks
	})
}

// setUp records each pack's version, and runs some hooks of each on the budget for loading.
// A version never goes down, so that no migration runs twice.
func (w WorldState) setUp(hooksOf func(PackDef) []HookFunc) (WorldState, error) {
	for _, pack := range w.config.rules.packs {
		if state, known := w.packs.Get(pack.Name); !known || pack.version.Compare(state.version) > 0 {
			state.version = pack.version
			w.packs = w.packs.Set(pack.Name, state)
		}
	}
	for _, pack := range w.config.rules.packs {
		var spent []account // by all of the pack's hooks
		for _, run := range hooksOf(pack) {
			tx := w.begin(queued{})
			tx.limit, tx.accounts = w.config.perLoad, spent
			if err := tx.callWhole(Hook{pack.Name, run}, Call{}); err != nil {
				return WorldState{}, asRejection(err)
			}
			spent, tx.accounts = tx.accounts, nil // its follow-ups start afresh, on the budget of a request
			tx.world.queue.settle(tx, tx.world.Waiting()-w.Waiting())
			w = tx.world
		}
	}
	return w, nil
}
