package server_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/sandboxctl/sandboxctl/pack"
	"github.com/sandboxctl/sandboxctl/server"
)

// This serves the block game below /game/, to players who have a cookie of the program's own.
func Example() {
	packs, err := pack.Load(pack.Builtin("base"))
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "worlds")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	signedIn := map[string]string{"f3a9c1": "ada"}
	myAccounts := func(r *http.Request) (server.Caller, error) {
		cookie, err := r.Cookie("login")
		if err != nil {
			return server.Caller{}, nil
		}
		return server.Caller{Player: signedIn[cookie.Value]}, nil
	}
	srv, err := server.Open(context.Background(), server.Config{Store: folder, Packs: packs, Authenticate: myAccounts})
	if err != nil {
		log.Print(err)
		return
	}
	defer srv.Close()
	mux := http.NewServeMux()
	mux.Handle("/game/", http.StripPrefix("/game", srv))

	for _, login := range []string{"f3a9c1", "wrong"} {
		request := httptest.NewRequest(http.MethodPost, "/game/v1/worlds/main/requests", strings.NewReader(`{"type": "join"}`))
		request.AddCookie(&http.Cookie{Name: "login", Value: login})
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, request)
		fmt.Println(response.Code)
	}
	// Output:
	// 200
	// 401
}
