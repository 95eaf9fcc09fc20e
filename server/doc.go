// Package server hosts worlds over HTTP and WebSocket inside your own program. It is what
// "sandboxctl serve" runs: the same routes, the same web page and the same stored data.
//
// [Open] opens a store, and creates the world "main" from the packs if the store has no worlds. The
// [Server] is an [net/http.Handler]:
//
//	srv, err := server.Open(ctx, server.Config{Store: "./data", Packs: packs, Authenticate: myAccounts})
//	defer srv.Close()
//	mux.Handle("/", srv) // or: mux.Handle("/game/", http.StripPrefix("/game", srv))
//
// The page is at "/", and "/openapi.json" describes every route. These are the main ones:
//
//	POST /v1/worlds/main/requests   a batch of requests as JSON Lines, such as {"type": "join"}
//	GET  /v1/worlds/main/view       what the caller may see
//	GET  /v1/worlds/main/events     a WebSocket of changes, which also takes batches
//	GET  /v1/worlds/main/state      a save of the world, for the operator
//	POST /v1/worlds/main/tokens     a new token for {"player": "ada"}, for the operator
//
// # Callers
//
// Each call is the operator's or one player's. The server has tokens of its own, which are sent as the
// header "Authorization: Bearer TOKEN"; [Server.OperatorToken] returns the operator's. With
// [Config.Authenticate], your program's accounts work beside them:
//
//	func myAccounts(r *http.Request) (server.Caller, error) {
//		user, signedIn := userOf(r)
//		if !signedIn {
//			return server.Caller{}, nil
//		}
//		return server.Caller{Player: user.Name, Operator: user.IsAdmin}, nil
//	}
//
// Such a player has the same rights, secrets and limits as one with a token, and a request_id of theirs is
// remembered across their sign-ins. The page needs no token from a browser that has your cookie.
package server
