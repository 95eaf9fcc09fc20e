package engine

// Data returns a pack's own table, which its hooks write with [Tx.SetData].
func (w WorldState) Data(pack string) Table { return w.pack(pack).data }

// Data returns the table of the running hook's pack.
func (tx *Tx) Data() Table { return tx.world.pack(tx.frame.pack).data }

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
		return reject(ScriptLimit, "the data of %s would pass the limit of %d bytes (the setting script_data)", tx.frame.pack, limit)
	}
	state.data = data
	tx.world.putPack(tx.frame.pack, state)
	tx.noticeWrite(Owner{})
	return nil
}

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
