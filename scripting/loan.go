package scripting

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A loan is one of a pack's tables while a hook holds it: ctx.data, or what ctx.data_of gave. The script writes
// a draft, and the transaction gets the result before anything else could read it.
type loan struct {
	context *context
	owner   engine.Owner
	draft   *draft
	gone    bool // the owner has moved away or gone
}

// loans are those of one hook.
type loans struct {
	own      *loan // nil until ctx.data is used
	first    *loan // of the attached ones; most hooks have no second, and so need no map
	attached map[engine.Owner]*loan
	room     [2]*loan // for changed
	changed  []*loan  // the attached ones that the transaction has not seen as they are
	noticed  int      // how many of the transaction's notices have been read
}

const loanBytes = 200

func (c *context) newLoan(owner engine.Owner, m *manner) *loan {
	if c.tx.ReadOnly() {
		m = &manner{name: m.name, readOnly: true, because: onlyReads}
	}
	l := c.spares.loan()
	*l = loan{context: c, owner: owner, draft: newDraft(c.thread, c.tx.DataOf(owner), m)}
	l.draft.loan = l
	return l
}

func (c *context) ownData() *draft {
	if c.loans.own == nil {
		c.loans.own = c.newLoan(engine.Owner{}, dataManner)
	}
	return c.loans.own.draft
}

func (c *context) replaceData(value lua.LValue) {
	if c.tx.ReadOnly() {
		c.thread.Raise("ctx.data is read-only; %s", onlyReads)
	}
	d := replacement(c.thread, value, dataManner)
	if d.loan != nil && d.loan.owner != (engine.Owner{}) { // it stays its owner's
		d = newDraft(c.thread, d.value(0), dataManner)
	}
	c.loans.own = &loan{context: c, draft: d}
	d.loan = c.loans.own
}

// on returns the loan of an owner's data, or nil.
func (ls *loans) on(owner engine.Owner) *loan {
	switch {
	case owner == engine.Owner{}:
		return ls.own
	case ls.first != nil && !ls.first.gone && ls.first.owner == owner:
		return ls.first
	}
	return ls.attached[owner]
}

func (c *context) borrow(owner engine.Owner) *draft {
	ls := &c.loans
	if l := ls.on(owner); l != nil {
		return l.draft
	}
	c.thread.Charge(0, loanBytes)
	l := c.newLoan(owner, attachedManner)
	switch {
	case ls.first == nil:
		ls.first, ls.changed = l, ls.room[:0]
	case ls.attached == nil:
		ls.attached = map[engine.Owner]*loan{owner: l}
	default:
		ls.attached[owner] = l
	}
	return l.draft
}

func (l *loan) noteChange() {
	if l.owner != (engine.Owner{}) {
		l.context.loans.changed = append(l.context.loans.changed, l)
	}
}

// settleAttached hands back the data on things. It comes before every call of ctx, which might move them.
func (c *context) settleAttached() {
	const writeSteps = 60
	for i := 0; i < len(c.loans.changed); i++ {
		if l := c.loans.changed[i]; !l.gone {
			c.thread.Charge(writeSteps, 0)
			c.store(l, l.draft.settled(0))
		}
	}
	c.loans.changed = c.loans.changed[:0]
}

// settleOwn hands back ctx.data, before a call inside which other hooks may run.
func (c *context) settleOwn() {
	if l := c.loans.own; l != nil {
		c.store(l, l.draft.settled(0))
	}
}

func (c *context) settleForGuards(kinds ...string) {
	if slices.ContainsFunc(kinds, c.tx.Rules().HasGuards) {
		c.settleOwn()
	}
}

// commit hands everything back, as the hook ends.
func (c *context) commit() {
	c.settleAttached()
	if l := c.loans.own; l != nil {
		c.store(l, l.draft.value(0))
	}
}

// store charges for growth as a save would hold it, since a table that is stored twice costs a script next to nothing.
func (c *context) store(l *loan, after engine.Table) {
	before := c.tx.DataOf(l.owner)
	c.thread.Charge(0, max(after.Bytes()-before.Bytes(), 0))
	if after == before {
		return
	}
	err := c.tx.SetDataOf(l.owner, after)
	if err != nil && l.owner != (engine.Owner{}) { // no pcall may drop the write in silence
		c.thread.Limit("%s: %v", l.draft.manner.name, err)
	}
	c.check(dataManner.name, err)
	c.loans.noticed = len(c.tx.Notices()) // its own write is no news, and the draft may have changed again before the next look
}

// catchUp brings the loans up to date with what a call of ctx has done to their owners.
func (c *context) catchUp() {
	notices := c.tx.Notices()
	for _, notice := range notices[min(c.loans.noticed, len(notices)):] {
		l := c.loans.on(notice.Owner)
		switch {
		case l == nil:
		case notice.Gone:
			l.gone = true
			delete(c.loans.attached, notice.Owner)
		default:
			l.draft.refresh(c.tx.DataOf(l.owner))
		}
	}
	c.loans.noticed = len(notices)
}
