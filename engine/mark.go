package engine

// Marked returns the same state with a value of the caller's, which hooks read with [Tx.Mark]. Every state that
// follows from it has the mark too. A mark is no part of the world: it is neither saved nor hashed, and a hook's
// outcome must not depend on it. It lets worlds that share their rules be measured apart.
func (w WorldState) Marked(mark any) WorldState {
	w.config = new(*w.config)
	w.config.mark = mark
	return w
}

// Mark returns what [WorldState.Marked] gave the state, or nil.
func (w WorldState) Mark() any { return w.config.mark }

// Mark is [WorldState.Mark] for the state that the draft started from.
func (tx *Tx) Mark() any { return tx.world.config.mark }
