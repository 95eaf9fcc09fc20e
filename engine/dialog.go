package engine

// EventOpenDialog asks one player's screen to show a dialog. Its Data has "to", and unless it closes the open one,
// "dialog" and "args".
const EventOpenDialog = "open_dialog"

// maxDialogArgs bounds what a player's screen carries while a dialog is open.
const maxDialogArgs = 16 << 10

// OpenDialog makes an [EventOpenDialog], and changes nothing. The name is "pack:id", or "" to close.
func (tx *Tx) OpenDialog(playerID, name string, args Table) error {
	player, err := tx.world.anyPlayer(playerID, "be shown a dialog")
	if err != nil {
		return err
	}
	args = Unsealed(args).(Table)
	if args.Bytes() > maxDialogArgs {
		return reject(BadRequest, "a dialog's arguments take %d bytes, and the limit is %d; show the rest through sandbox.view", args.Bytes(), maxDialogArgs)
	}
	data := Table{}.With("to", String(player.ID()))
	if name != "" {
		data = data.With("dialog", String(name)).With("args", args)
	}
	tx.emit(Event{Name: EventOpenDialog, Data: data})
	return nil
}
