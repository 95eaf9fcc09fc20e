package engine

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

// loadQueue takes from dead each entity whose death it finds waiting.
func (l *loader) loadQueue(entries []savedQueued, ledgers [][]account, dead map[string]bool) {
	q := &l.world.queue
	waiting := make([]int, len(ledgers))
	each(l, "queue", entries, func(saved *savedQueued) {
		i := slices.Index(causeNames, saved.Cause)
		l.require(i >= 0, "unknown cause %q", saved.Cause)
		l.require(saved.Ledger >= 0 && saved.Ledger <= len(ledgers) && (saved.Ledger == 0) == (cause(i) == byCaller), "its ledger is wrong")
		entry := &queued{request: l.request(&saved.Request), cause: cause(i), ledger: ledgerID(saved.Ledger), account: saved.Account}
		if entry.cause == byEngine {
			die, _ := entry.request.(Die)
			l.require(dead[die.Target], "the engine's follow-up is not the death of an entity without HP")
			delete(dead, die.Target)
		}
		if saved.Killer != [2]string{} && l.require(entry.cause == byEngine, "only the engine's die has a killer") {
			entry.killer = &Agent{saved.Killer[0], saved.Killer[1]}
		}
		if l.err != nil {
			return
		}
		q.push(entry)
		if saved.Ledger > 0 {
			waiting[saved.Ledger-1]++
		}
	})
	for i, accounts := range ledgers {
		l.require(waiting[i] > 0, "no request waits for ledger %d", i+1)
		for _, a := range accounts {
			l.require(min(a.Steps, a.Memory, a.FollowUps) >= 0 && max(a.Steps, a.Memory, a.FollowUps) <= MaxWhole, "ledger %d is out of range", i+1)
		}
		q.ledgers = q.ledgers.Set(ledgerID(i+1), ledger{accounts, waiting[i]})
	}
}

func (l *loader) loadPack(saved *savedPack) {
	l.ok(checkLabel("name", saved.Name))
	l.require(!l.world.packs.Has(saved.Name), "the pack %q is there twice", saved.Name)
	l.ok(saved.Data.checkSavable())
	state := packState{data: saved.Data.Table, installed: saved.Installed}
	var err error
	state.version, err = version.Parse(saved.Version)
	l.ok(err)
	each(l, "timers", saved.Timers.kept, func(timer *savedTimer) {
		request := l.request(&timer.Request)
		if timer.Name != "" {
			l.require(l.ok(checkTimerName(timer.Name)) && !state.named.Has(timer.Name), "two timers are called %q", timer.Name)
		}
		if l.require(timer.Tick > 0 && timer.Tick <= MaxWhole, "tick is %d", timer.Tick) {
			state.addTimer(timer.Tick, packTimer{request, timer.Name})
		}
	})
	// A pack that is gone, and left neither data nor timers, is forgotten.
	if !state.isBlank() || l.rules.hasPack(saved.Name) {
		l.world.putPack(saved.Name, state)
	}
}

// request does not ask the rules, whose types may have changed. They have their say when it is handled.
func (l *loader) request(saved *savedRequest) Request {
	switch {
	case saved.Code != "":
		return newInvalid(saved.Type, reject(saved.Code, "%s", saved.Error))
	case saved.Custom:
		return accepted(Custom{saved.Type, saved.Fields.Table})
	}
	request, err := (&GameRules{builtIn: builtInByType}).RequestFromTable(saved.Fields.With("type", String(saved.Type)))
	l.ok(err)
	return request
}
