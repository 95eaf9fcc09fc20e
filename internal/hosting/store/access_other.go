//go:build !unix

package store

// isDenied leaves it to SQLite where files have no Unix owners.
func isDenied(string) bool { return false }
