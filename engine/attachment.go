package engine

// packData is the tables that packs keep on one entity, block or stack, by pack. None of them is empty.
type packData struct{ byPack Table }

func (d packData) isEmpty() bool { return d.byPack.strings.Len() == 0 }

func (d packData) of(pack string) Table {
	value, _ := d.byPack.strings.Get(pack)
	table, _ := value.(Table)
	return table
}

func (d packData) with(pack string, table Table) packData {
	if table.Size() == 0 {
		return packData{d.byPack.With(pack, nil)}
	}
	return packData{d.byPack.With(pack, table)}
}

// newPackData checks tables by pack that come from outside.
func newPackData(byPack Table) (d packData, err error) {
	for key, value := range byPack.All() {
		pack, named := key.(String)
		table, isTable := value.(Table)
		if !named || !isTable || checkLabel("", string(pack)) != nil {
			return d, reject(BadRequest, "data holds a table for each pack, by the pack's name; %s is not one", AppendJSON(nil, key))
		}
		if err := checkAttachable(table); err != nil {
			return d, err
		}
		d = d.with(string(pack), table)
	}
	return d, nil
}

func checkAttachable(table Table) error {
	if depth := table.Depth(); depth > MaxDataDepth && depth <= unsavableDepth {
		return reject(BadRequest, "the data on a thing is nested deeper than the limit of %d", MaxDataDepth)
	}
	return table.checkSavable()
}

// known returns the data without that of the packs which the rules lack.
func (d packData) known(rules *GameRules) packData {
	for pack := range d.byPack.strings.Keys() {
		if !rules.hasPack(pack) {
			d = d.with(pack, Table{})
		}
	}
	return d
}

// An attachment is what a block or an entity has besides its kind: packs' data, and one timer. It lives and dies with its owner.
type attachment struct {
	data packData
	due  int64 // the tick of the timer, or 0
}

func (a *attachment) isEmpty() bool { return a.due == 0 && a.data.byPack.strings.Len() == 0 }

func (a *attachment) bytes() int64 {
	bytes := a.data.byPack.memory()
	if a.due != 0 {
		bytes += timerBytes
	}
	return bytes
}

func (a *attachment) appendDigest(b []byte) []byte {
	return a.data.byPack.appendDigest(appendInts(b, a.due))
}

type savedAttachment struct {
	Data  savedTable `json:"data,omitzero"`
	Timer int64      `json:"timer,omitzero"`
}

func (a *attachment) saved() savedAttachment {
	return savedAttachment{savedTable{a.data.byPack}, a.due}
}

func (l *loader) attachment(s savedAttachment) attachment {
	data, err := newPackData(s.Data.Table)
	l.ok(err)
	l.require(s.Timer >= 0 && s.Timer <= MaxWhole, "timer is %d", s.Timer)
	return attachment{data, s.Timer}
}

// attachmentAt returns what is attached to the block in a cell.
func (w *WorldState) attachmentAt(key cellKey) attachment { return *w.attached(key) }

// attached is attachmentAt without a copy, which must not be written.
func (w *WorldState) attached(key cellKey) *attachment {
	if a, found := w.attachments.Get(key); found {
		return a
	}
	return &noExtras.attachment
}

// attach replaces what is attached to a block. It must be cleared before the block leaves its cell, and set after it has come.
func (w *WorldState) attach(key cellKey, block Item, a attachment) {
	old := w.attached(key)
	if a != *old {
		w.reattach(key, block, old, new(a))
	}
}

// reattach is attach for a caller who has the old attachment. It takes the new one.
func (w *WorldState) reattach(key cellKey, block Item, old, a *attachment) {
	w.attachmentBytes += bytesOnBlock(a) - bytesOnBlock(old)
	if a.isEmpty() {
		w.attachments = w.attachments.Delete(key)
	} else {
		w.attachments = w.attachments.Set(key, a)
	}
	if old.due != a.due && block.Kind() != KindUnknown {
		w.blockTimers = w.blockTimers.moved(&block.def.OnTimer, uint64(key), old.due, a.due)
	}
}
