// Package worlds holds the starting world of the built-in pack, and a batch that plays in it.
package worlds

import _ "embed" // for the directives below

// Default is the starting world, in TOML, of any game that loads the built-in pack and brings no world of its own.
//
//go:embed default.toml
var Default string

// Example is a batch for the default world, in JSON Lines.
//
//go:embed example.jsonl
var Example string
