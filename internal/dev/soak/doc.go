// Package soak runs a real server under a cap on memory, among greedy mods and hostile players. It has only tests.
//
//	go test ./internal/dev/soak -v -timeout 0 -long 10m
package soak
