package engine

// Notices are events that only listeners hear. They are in no result, since a single request may make thousands, and
// a world's set-up makes none.
const (
	NoticeBlockChanged = "block_changed" // At, and Item unless the cell is now empty
	NoticeMoved        = "moved"         // Target, who has come into a cell in any way, and At
	NoticePiled        = "piled"         // At: a pile has changed, and is not empty
)

func (tx *Tx) wantsNotices() bool { return tx.world.config.rules.listeners != nil && !tx.unguarded }

func (tx *Tx) noticeBlock(cell Cell, block Item) {
	if !tx.wantsNotices() {
		return
	}
	notice := Event{Name: NoticeBlockChanged, At: Some(cell.Position())}
	if block != (Item{}) {
		notice.Item = block.ID()
	}
	tx.announce(notice)
}

func (tx *Tx) noticeMove(e *Entity) {
	if tx.wantsNotices() {
		tx.announce(Event{Name: NoticeMoved, Target: e.ID(), At: Some(e.at.Cell().Position())})
	}
}

func (tx *Tx) noticePile(cell Cell) {
	if tx.wantsNotices() && !tx.world.pile(cell).IsEmpty() {
		tx.announce(Event{Name: NoticePiled, At: Some(cell.Position())})
	}
}
