package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// A Budget is what scripts may still spend. Both parts are counted, never timed.
type Budget struct {
	Steps  int64
	Memory int64 // bytes allocated, with no refund for garbage
}

// An allowance is a Budget with the number of follow-ups and timers that scripts may start.
type allowance struct {
	Budget
	followUps int64
}

const (
	// packShare is how many requests' allowances each pack has for its hooks on the ticks and deaths
	// of one input request.
	packShare = 3

	// The steps charged for starting a hook and for rolling one back, so that no number of them is free.
	hookSteps     = 50
	rollbackSteps = 2000

	// messageFactor is the memory charged for each byte of a failure's text, which JSON may make
	// six times as long, in buffers that grow.
	messageFactor = 48

	effectSteps   = 2 // for applying any effect, over what its script takes
	deferredSteps = 4 // for a hook that waits in line
	deferredBytes = 96
	callBytes     = 640
	stackBytes    = 24 // for a slot of a pile that a hook makes

	// requestAccount pays for the hooks that are not on a tick or a death. The other accounts bear a pack's name.
	requestAccount = ""
)

// An account is what scripts have spent so far, for one input request and its follow-ups.
type account struct {
	Name      string `json:"name"`
	Steps     int64  `json:"steps"`
	Memory    int64  `json:"memory"`
	FollowUps int64  `json:"follow_ups"`
}

// A ledgerID is 0 for none. Only the order of IDs is part of the state.
type ledgerID uint64

// A ledger holds the accounts of an input request for as long as its follow-ups wait. It is part of
// the state, so that a save in their midst changes no verdict.
type ledger struct {
	accounts []account
	waiting  int
}

// settle records what a transaction spent, be it kept or not, if follow-ups remain to share its accounts.
func (q *queue) settle(tx *Tx, enqueued int) {
	if waiting := tx.siblings + enqueued; waiting > 0 {
		q.ledgers = q.ledgers.Set(tx.ledger, ledger{slices.Clone(tx.accounts), waiting})
	} else {
		q.ledgers = q.ledgers.Delete(tx.ledger)
	}
}

// spent returns the current account. The pointer is good until another account is used.
func (tx *Tx) spent() *account { return tx.accountOf(tx.account) }

func (tx *Tx) accountOf(name string) *account { return findAccount(&tx.accounts, name) }

func findAccount(accounts *[]account, name string) *account {
	for i := range *accounts {
		if a := &(*accounts)[i]; a.Name == name {
			return a
		}
	}
	*accounts = append(*accounts, account{Name: name})
	return &(*accounts)[len(*accounts)-1]
}

// stepsOf opens no account, since a ledger's accounts are part of the state.
func (tx *Tx) stepsOf(name string) int64 {
	for _, a := range tx.accounts {
		if a.Name == name {
			return a.Steps
		}
	}
	return 0
}

// starve marks an account as spent, and reports whether that is news.
func (tx *Tx) starve(name string) bool {
	if tx.starved == nil {
		tx.starved = map[string]bool{}
	}
	known := tx.starved[name]
	tx.starved[name] = true
	return !known
}

// left returns what the current account may still spend.
func (tx *Tx) left() allowance {
	share := int64(packShare)
	spent := tx.spent()
	if tx.account == requestAccount {
		share = 1
	}
	return allowance{
		Budget{max(share*tx.limit.Steps-spent.Steps, 0), max(share*tx.limit.Memory-spent.Memory, 0)},
		share*tx.limit.followUps - spent.FollowUps,
	}
}

// chargeSteps pays for applying effects, which no hook counts itself.
func (tx *Tx) chargeSteps(steps int64) error {
	var left int64
	if tx.inHook() {
		left = tx.budget.Steps
		tx.budget.Steps = max(tx.budget.Steps-steps, 0)
	} else {
		left = tx.left().Steps
		tx.spent().Steps += steps
	}
	if steps > left {
		return reject(ScriptLimit, "effects' scripts used up the request's budget of steps")
	}
	return nil
}

// checkBudget lets work that grows with its arguments stop once the running hook cannot pay for it.
func (tx *Tx) checkBudget() error {
	switch {
	case tx.budget.Steps < 0:
		return reject(ScriptLimit, "script used up its budget of steps")
	case tx.budget.Memory < 0:
		return reject(ScriptLimit, "script used up its budget of memory")
	}
	return nil
}

// noteSpender records what a pack's hook took of the request's account.
func (tx *Tx) noteSpender(pack string, used Budget) {
	spender := findAccount(&tx.spenders, pack)
	spender.Steps += used.Steps
	spender.Memory += used.Memory
}

// blameSpender adds to a limit's message whose budget is spent, and who took it, since the hook that
// meets a limit is often not the one at fault.
func (tx *Tx) blameSpender(failure *Rejection) {
	if failure.Code != ScriptLimit || len(tx.spenders) == 0 {
		return
	}
	left := tx.left()
	outOfMemory := tx.budget.Memory <= 0 && tx.budget.Steps > 0
	if left.Steps > 0 && left.Memory > 0 {
		return
	}
	measure := func(a account) int64 { return a.Steps }
	share, limit, unit, setting := int64(1), tx.limit.Steps, "steps", "script_steps"
	if outOfMemory {
		measure = func(a account) int64 { return a.Memory }
		limit, unit, setting = tx.limit.Memory, "bytes", "script_memory"
	}
	whose := "the budget of this request and its follow-ups"
	if tx.account != requestAccount {
		share, whose = packShare, "the budget of the pack "+tx.account+" for this tick or death"
	}
	greediest := slices.MaxFunc(tx.spenders, func(a, b account) int { return cmp.Compare(measure(a), measure(b)) })
	failure.Message += fmt.Sprintf(" (%s is %d %s, by the setting %s; here the pack %s took %d)", whose, share*limit, unit, setting, greediest.Name, measure(greediest))
}

// chargeFollowUp pays for one follow-up or timer.
func (tx *Tx) chargeFollowUp() error {
	if tx.left().followUps <= 0 {
		return reject(ScriptLimit, "script used up its budget of follow-ups and timers (the setting script_follow_ups is %d)", tx.limit.followUps)
	}
	tx.spent().FollowUps++
	return nil
}

// Budget returns what the running hook may still spend. The hook deducts its own work from it, and
// must fail once it is negative. Tx's methods deduct only such work as grows with the world.
func (tx *Tx) Budget() *Budget { return &tx.budget }

// The engine's own work is free for callers, but a script can ask for it again and again, through
// follow-ups and deaths. So whatever grows with the world is counted in WorldState.work, in steps, and
// goes on the account of the script that set it off.
const (
	visitSteps     = 10  // for finding the hooks of one entity on a tick
	deathSteps     = 300 // for a death that a hook brings about
	probeSteps     = 40  // for trying one generated ID
	searchSteps    = 8   // for looking at up to eight cells
	candidateSteps = 50  // for comparing one name with a misspelt one

	maxSuggestionSteps = 2_000_000 // so that one slip among many names is still an error, and no limit
	sampledIDs         = 3 * idSample
)

// payWork charges the work done so far to the running hook, or else to the request's account.
func (tx *Tx) payWork() {
	work := tx.world.work
	tx.world.work = 0
	if tx.inHook() {
		tx.budget.Steps -= work
	} else if work > 0 {
		tx.spent().Steps += work
	}
}

// checkAffordable rejects a script's follow-up once its account is spent.
// A pack's own request is left to its handler, which can name a file and a line.
func (tx *Tx) checkAffordable(entry queued) error {
	if _, custom := entry.request.(Custom); entry.cause == byScript && !custom && tx.left().Steps == 0 {
		return reject(ScriptLimit, "the scripts behind this follow-up have used up their budget of steps")
	}
	return nil
}

// RejectionSteps returns the price of the search for a similar name that goes with a rejection.
// A hook that carries on after one should deduct it from its budget.
func (r *GameRules) RejectionSteps(code Code) int64 {
	candidates := 0
	switch code {
	case UnknownItem:
		candidates = len(r.items.ids) + len(r.tags)
	case UnknownRecipe:
		candidates = len(r.recipes.ids)
	case UnknownMob:
		candidates = len(r.mobs.ids)
	case UnknownEffect:
		candidates = len(r.effects.ids)
	case UnknownEntity:
		candidates = sampledIDs
	case UnknownExport:
		candidates = len(r.exports)
	case UnknownRequest:
		candidates = len(r.requests)
	}
	return min(candidateSteps*int64(candidates), maxSuggestionSteps)
}
