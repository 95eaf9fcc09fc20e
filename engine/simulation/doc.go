// Package simulation has only tests. They play seeded random games on the engine and on a plain, slow model
// of the rules in docs/requests.md and docs/scripting.md, and compare the two, while other goroutines re-read the engine's old states.
//
//	go test ./engine/simulation                            # a short run
//	go test ./engine/simulation -race -timeout 0 -long     # a long one
//	go test ./engine/simulation -seed 1000                 # other games
//
// The packs' hooks, in hooks_test.go and deeds_test.go, are written once and run on both sides. To cover a new
// method of engine.Tx, add it to powers, give it a deed, and write the model's version.
//
// The model, in the files model_*_test.go, shares the engine's plain data types and none of its logic.
// It copies the whole world for each request, works out stats whenever it needs them,
// and takes every tick for every entity. Keep it that way: it is only of use while it is obviously right.
package simulation
