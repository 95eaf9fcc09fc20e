package engine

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
	if tx.inHook {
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
		candidates = len(r.items.ids)
	case UnknownRecipe:
		candidates = len(r.recipes.ids)
	case UnknownMob:
		candidates = len(r.mobs.ids)
	case UnknownEffect:
		candidates = len(r.effects.ids)
	case UnknownEntity:
		candidates = sampledIDs
	case UnknownRequest:
		candidates = len(r.requests)
	}
	return min(candidateSteps*int64(candidates), maxSuggestionSteps)
}
