// This program is built in a module of its own. It loads a Lua pack, plays, saves, reads the save, and
// serves the world that was in it.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/pack"
	"github.com/sandboxctl/sandboxctl/server"
)

func main() {
	packs, err := pack.Load(pack.Builtin("base"), pack.Dir(os.Args[1]))
	check(err)
	world, err := packs.NewWorld()
	check(err)
	bite, err := packs.Rules().ParseRequest([]byte(`{"type": "bite", "actor": "ada"}`))
	check(err)
	for _, request := range []engine.Request{engine.Join{Actor: "ada"}, bite} {
		world = world.Submit(engine.Origin{}, request, func(result engine.Result) { fmt.Println(result.Request.Type(), result.OK()) })
	}
	var file bytes.Buffer
	check(packs.WriteSave(&file, world))
	packs, world, err = pack.ReadSave(&file)
	check(err)

	everybodyIsAda := func(*http.Request) (server.Caller, error) { return server.Caller{Player: "ada"}, nil }
	srv, err := server.Open(context.Background(), server.Config{Store: "./data", Packs: packs, World: &world, Authenticate: everybodyIsAda})
	check(err)
	mux := http.NewServeMux()
	mux.Handle("/", srv)
	site := httptest.NewServer(mux)
	response, err := http.Post(site.URL+"/v1/worlds/main/requests", "application/json", strings.NewReader(`{"type": "bite"}`))
	check(err)
	_, err = io.Copy(os.Stdout, response.Body)
	check(err)
	site.Close()
	check(srv.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
