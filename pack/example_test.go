package pack_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/pack"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// This loads a pack whose script adds the request "bite", plays, saves, and plays on from the save.
func Example() {
	packs, err := pack.Load(pack.Builtin("base"), pack.Dir("testdata/vampire"))
	if err != nil {
		log.Fatal(err)
	}
	world, err := packs.NewWorld(pack.Seed(7))
	if err != nil {
		log.Fatal(err)
	}
	bite, err := packs.Rules().ParseRequest([]byte(`{"type": "bite", "actor": "ada"}`))
	if err != nil {
		log.Fatal(err)
	}
	report := func(result engine.Result) { fmt.Println(result.Request.Type(), result.OK(), result.Output) }
	world = world.Submit(engine.Origin{}, engine.Join{Actor: "ada"}, func(engine.Result) {})
	world = world.Submit(engine.Origin{}, bite, report)

	var file bytes.Buffer
	if err := packs.WriteSave(&file, world); err != nil {
		log.Fatal(err)
	}
	packs, world, err = pack.ReadSave(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(packs.Names())
	world.Submit(engine.Origin{}, bite, report)
	// Output:
	// bite true {"bites":1}
	// [base vampire]
	// bite true {"bites":2}
}

func ExampleProblems() {
	files := fstest.MapFS{
		"items/gear.toml":  {Data: []byte("[fang]\nkind = 'weapon'\ndamage = 7\nmax_stak = 1\n")},
		"scripts/main.lua": {Data: []byte("\nerror('not yet')\n")},
	}
	_, err := pack.Load(pack.FS("mod", files))
	var problems pack.Problems
	if errors.As(err, &problems) {
		for _, problem := range problems {
			fmt.Println(problem.Line, problem.Message)
		}
	}
	// Output:
	// 4 fang: unknown key "max_stak" (did you mean "max_stack"?)
	// 2 not yet
}

func ExamplePrint() {
	files := fstest.MapFS{"scripts/main.lua": {Data: []byte(`print("hello")`)}}
	show := func(entry scripting.LogEntry) { fmt.Printf("%s:%d: %s\n", entry.File, entry.Line, entry.Text) }
	if _, err := pack.Load(pack.FS("mod", files), pack.Print(show)); err != nil {
		log.Fatal(err)
	}
	// Output: mod/scripts/main.lua:1: hello
}

// This moves a world to a later version of its pack.
func ExamplePacks_ReadSave() {
	load := func(version, script string) *pack.Packs {
		packs, err := pack.Load(pack.FS("bank", fstest.MapFS{
			"pack.toml":        {Data: fmt.Appendf(nil, "version = %q", version)},
			"scripts/main.lua": {Data: []byte(script)},
		}))
		if err != nil {
			log.Fatal(err)
		}
		return packs
	}
	first := load("1.0", `sandbox.on("create", function(ctx) ctx.data.gold = 3 end)`)
	second := load("2.0", `sandbox.migrate("2.0", function(ctx) ctx.data.gold = ctx.data.gold * 100 end)`)

	world, err := first.NewWorld()
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := first.WriteSave(&file, world); err != nil {
		log.Fatal(err)
	}
	world, err = second.ReadSave(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(world.Data("bank"))
	// Output: {"gold":300}
}
