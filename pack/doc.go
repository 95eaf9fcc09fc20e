// Package pack loads packs of TOML and Lua, starts worlds under their rules, and writes and reads saves.
//
// [Load] takes packs from folders ([Dir]), from any file system ([FS]) and from sandboxctl itself
// ([Builtin]). It finds their dependencies as the command line does.
//
//	packs, err := pack.Load(pack.Builtin("base"), pack.Dir("vampire"))
//
// If the packs have mistakes, the error is a [Problems] that lists each with its file and line.
//
// [Packs.NewWorld] starts a world. A world is a value of package [engine]: each request gives a new one,
// and leaves the old one as it was. A request is a Go value such as [engine.Join], or comes from JSON
// through [engine.GameRules.ParseRequest].
//
//	world, err := packs.NewWorld()
//	request, err := packs.Rules().ParseRequest([]byte(`{"type": "join", "actor": "ada"}`))
//	world = world.Submit(engine.Origin{}, request, func(result engine.Result) {
//		fmt.Println(result.OK())
//	})
//
// A save is the same file that the command line writes. It holds the source of its packs, so [ReadSave]
// needs nothing else. [Packs.ReadSave] opens it under other packs, such as a later version of its own.
//
//	err = packs.WriteSave(w, world)
//	packs, world, err = pack.ReadSave(r)
//
// To host worlds for players, give the packs to package [github.com/sandboxctl/sandboxctl/server].
// This package imports no database, no HTTP and no terminal library.
package pack
