//go:build 386 || arm || mips || mipsle

package engine

// Counts and whole numbers are ints that go past 2^32, and must give the same results everywhere.
const _ int = "sandboxctl needs a 64-bit system, such as amd64 or arm64"
