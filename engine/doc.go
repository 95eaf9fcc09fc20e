// Package engine is the server side of a block game, as immutable values. It has no I/O, no clock
// and no Lua: time arrives as a request, and scripts as Go functions.
//
// # A tour
//
// [NewGameRules] checks [Content] (items, recipes, mob templates and effects) and returns
// [GameRules]. [NewWorld] lays out a [WorldState] under those rules.
//
// A world changes only through a [Request], such as [Join], [Mine] or [Craft], written in Go or read
// by [GameRules.ParseRequest]. [WorldState.Enqueue] and [WorldState.ProcessNextRequest] return the
// next state and a [Result]; [WorldState.Submit] does both until the queue is empty. A request that
// breaks a rule gives a [Rejection] with a [Code], and changes nothing.
//
// A state answers questions: [WorldState.Players], [WorldState.Block], [WorldState.Statistics]. What
// it returns are values too: an [Entity] ([Player] or [Mob]) with its [EntityStats], and a [Chest]
// of [ItemStack]s. [WorldState.MarshalJSON] and [LoadWorld] save and load it, and
// [WorldState.Hash] tells whether two states are equal.
//
// # Promises
//
// No value that this package has returned ever changes. Keeping an old state is all that undo needs,
// and any goroutine may read any state while another plays on.
//
// States share what they have in common, so a request costs what it touches, times the logarithm of
// the world's size. Even a [Tick] visits only the entities for which something runs out.
//
// The same requests on the same state give the same results, hash and saved bytes on every machine.
package engine
