package engine

import (
	"errors"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// The kinds of change that a [Guard] may refuse, with the fields of a [Change] that each has besides its Agent.
const (
	GuardBlock  = "block"  // At, From, To: any change of a block
	GuardOpen   = "open"   // ID, At: a player's use or sight of a chest, a transfer with a By, and a chest's removal
	GuardDamage = "damage" // ID, Amount: a hit, or a hook's damage
)

// A Guard is a hook that gets the Call's Change before it is made, and refuses it by failing. It only reads.
// One for damage may return a Number, which is then the amount. Guards run in order, on the budget of whoever
// makes the change, but not while a world is set up by Create, Install or a migration.
type Guard struct {
	Kind string
	Hook
}

// An Agent says who makes a change, if anybody, and why. A hook's Cause is its pack's name unless given.
type Agent struct{ By, Cause string }

// A Change is what a guard is asked about.
type Change struct {
	Kind string
	Agent
	At       Cell
	From, To Item   // zero for an empty cell
	ID       string // of the chest, or of the entity that is hurt
	Amount   int
}

// Describe returns the change as a script gets it.
func (c Change) Describe() Table {
	t := withText(withText(Table{}, "by", c.By), "cause", c.Cause)
	switch c.Kind {
	case GuardBlock:
		return withText(withText(t, "from", c.From.ID()), "to", c.To.ID()).With("at", c.At.Position().value())
	case GuardOpen:
		return t.With("id", String(c.ID)).With("at", c.At.Position().value())
	}
	return t.With("target", String(c.ID)).With("amount", Number(c.Amount))
}

// A Veto is the error of a method of [Tx] whose change a guard has refused.
type Veto struct{ Rejection *Rejection }

func (v *Veto) Error() string { return v.Rejection.Message }

// Unwrap returns the guard's rejection.
func (v *Veto) Unwrap() error { return v.Rejection }

func isVeto(err error) bool {
	_, vetoed := errors.AsType[*Veto](err)
	return vetoed
}

func (r *GameRules) indexGuards(guards []Guard, report reporter) {
	kinds := []string{GuardBlock, GuardDamage, GuardOpen}
	for i, guard := range guards {
		if !slices.Contains(kinds, guard.Kind) {
			report.index(i).errorf("unknown kind of guard %q%s", guard.Kind, suggest.Choices(guard.Kind, kinds))
		}
		if r.guards == nil {
			r.guards = map[string][]Hook{}
		}
		r.guards[guard.Kind] = append(r.guards[guard.Kind], guard.Hook)
	}
}

// HasGuards reports whether any pack guards a kind of change.
func (r *GameRules) HasGuards(kind string) bool { return len(r.guards[kind]) > 0 }

// own completes and checks the agent that a hook gives.
func (tx *Tx) own(agent Agent) (Agent, error) {
	if agent.Cause == "" {
		agent.Cause = tx.frame.pack
	} else if err := checkShortText("cause", agent.Cause, MaxLabel); err != nil {
		return agent, err
	}
	if agent.By != "" {
		return agent, checkLabel("by", agent.By)
	}
	return agent, nil
}

// permit asks the guards about a change, and returns its amount as they leave it. A refusal is a [*Veto].
func (tx *Tx) permit(change Change) (amount int, err error) {
	if tx.world.config.rules.guards == nil || tx.unguarded {
		return change.Amount, nil
	}
	for _, guard := range tx.world.config.rules.guards[change.Kind] {
		tx.payWork()
		tx.world.entities.settlePlaces() // or each guard that searches would do it again
		before := tx.savepoint
		output, err := tx.callAs(&guard, &Call{Change: new(change)}, true)
		tx.savepoint = before
		if err != nil {
			return 0, tx.veto(asRejection(err))
		}
		if n, changed := output.(Number); changed && change.Kind == GuardDamage && !math.IsNaN(float64(n)) {
			change.Amount = int(min(max(n, 0), MaxStat))
		}
	}
	return change.Amount, nil
}

// veto reports the first guard that fails under a hook, which may well carry on as if it had only been refused.
func (tx *Tx) veto(failure *Rejection) error {
	if tx.inHook() && failure.Code == ScriptLimit {
		return failure
	}
	if tx.inHook() && failure.Code == ScriptError && tx.brokenGuard == nil {
		tx.brokenGuard = failure
	}
	return &Veto{failure}
}

func (tx *Tx) permitOpen(chest *PlacedChest, agent Agent) error {
	_, err := tx.permit(Change{Kind: GuardOpen, Agent: agent, ID: chest.ID, At: chest.Cell})
	return err
}

// MaySee reports whether the guards let a player see what a placed chest holds. It does not ask about reach.
func (w WorldState) MaySee(playerID, chestID string) bool {
	chest, found := w.Chest(chestID)
	if !found || !w.config.rules.HasGuards(GuardOpen) {
		return found
	}
	return w.consultation(w.config.perRequest.Budget).permitOpen(&chest, Agent{playerID, Inspect{}.Type()}) == nil
}
