// Package store keeps worlds' logs, snapshots, tokens, seats and leases in SQLite or PostgreSQL. It moves
// bytes, and knows nothing of what is in them.
package store

import (
	"context"
	"errors"
	"iter"
	"time"
)

// The errors that a Store's callers tell apart. After any other, a write may or may not have happened.
var (
	ErrNotFound = errors.New("not found")
	ErrExists   = errors.New("a world of that name exists")
	// ErrFenced means that the lease, or the server's place among the others, is lost. Nothing was written.
	ErrFenced = errors.New("another server has taken over")
)

// Revoked is the error for a token that has been revoked. It is also [ErrNotFound].
type Revoked struct{ Reason string }

func (*Revoked) Error() string { return "the token was revoked" }
func (*Revoked) Unwrap() error { return ErrNotFound }

// A Store is safe for concurrent use. A write that returns nil is durable.
type Store interface {
	Worlds
	Logs
	Tokens
	Seats
	Servers
	// Shared reports whether other servers may be using the store.
	Shared() bool
	Close() error
}

// Worlds is the list of worlds, and who owns each.
type Worlds interface {
	// Create adds a world with no owner, whose head is the snapshot's seq. The snapshot must have its Packs.
	Create(ctx context.Context, name string, first Snapshot) error
	// World returns one world, or ErrNotFound.
	World(ctx context.Context, name string) (World, error)
	// List returns every world, by name.
	List(ctx context.Context) ([]World, error)
	// Acquire makes a server the owner of a world that has no other, and fences all earlier leases.
	// If it has another, or there is no such world, the error is ErrFenced.
	Acquire(ctx context.Context, name, server string) (Lease, error)
	// HandOver ends a lease, and gives the world to a server, or to none for "" or one that is gone or takes no such world.
	HandOver(ctx context.Context, lease Lease, server string) error
	// Delete removes a world and its tokens at once. It may leave the rest of a large one's rows to Sweep.
	Delete(ctx context.Context, lease Lease) error
	// Sweep frees the rows of deleted worlds, and of those whose creation or copy was cut short. It may take long.
	Sweep(ctx context.Context) error
}

// Logs is what happened in each world.
type Logs interface {
	// Append checks the lease and that the head is after, and adds batches and receipts, all in one
	// transaction. A batch that starts where the last stored one does replaces it.
	Append(ctx context.Context, lease Lease, after uint64, batches []Batch, receipts []Receipt) error
	// Read yields, in order, the batches that hold any seq above after and up to last. It holds about a
	// mebibyte of them at a time, or one if that is larger.
	Read(ctx context.Context, world int64, after, last uint64) iter.Seq2[Batch, error]
	// Receipt returns the receipt with a key, or ErrNotFound.
	Receipt(ctx context.Context, world int64, key []byte) (Receipt, error)
	// PutSnapshot adds a snapshot of a state that has been appended, or replaces the one at its seq.
	// Packs may be nil if the world has them under that digest. It bounds each of its steps, so it needs no deadline.
	PutSnapshot(ctx context.Context, lease Lease, snapshot Snapshot) error
	// Snapshot returns the latest snapshot at or before a seq, without its Packs, or ErrNotFound.
	Snapshot(ctx context.Context, world int64, atOrBefore uint64) (Snapshot, error)
	// Packs returns the packs that a snapshot names, or ErrNotFound.
	Packs(ctx context.Context, world int64, digest string) ([]byte, error)
	// PutTrails adds trails of inputs that have been appended. They must not overlap each other or those that it has.
	PutTrails(ctx context.Context, lease Lease, trails []Trail) error
	// Trail returns the trail that has a seq, or else the first after it, or ErrNotFound.
	Trail(ctx context.Context, world int64, seq uint64) (Trail, error)
	// Oldest returns the seq of the first snapshot, where the world's history starts.
	Oldest(ctx context.Context, world int64) (uint64, error)
	// Trim drops what a Retention does not keep, in short transactions. If it is cut short, the next call goes on.
	Trim(ctx context.Context, lease Lease, keep Retention) error
}

// Tokens is who may play in each world. It holds only hashes.
type Tokens interface {
	// AddToken returns ErrFenced if the world is being moved to another store, or is gone.
	AddToken(ctx context.Context, token Token) error
	// Token returns the token with a hash, or a [*Revoked], or ErrNotFound.
	Token(ctx context.Context, hash []byte) (Token, error)
	// Invited returns how many tokens each player has for a world.
	Invited(ctx context.Context, world int64) (map[string]int, error)
	// Revoke ends all of a player's tokens, and returns how many there were. The reason may be empty.
	Revoke(ctx context.Context, lease Lease, player, reason string) (int, error)
}

// Seats is who has sat down in each world.
type Seats interface {
	// Seats returns a world's, in no order.
	Seats(ctx context.Context, world int64) ([]Seat, error)
	// PutSeat adds a seat, or replaces that player's.
	PutSeat(ctx context.Context, lease Lease, seat Seat) error
	// DropSeat removes a player's seat, if they have one.
	DropSeat(ctx context.Context, lease Lease, player string) error
}

// Servers is who is alive, by the database's clock. A server's worlds are its own until it is removed,
// so it renews one row however many it has.
type Servers interface {
	// Join adds a server that must renew within ttl. A store that is not shared drops any other.
	Join(ctx context.Context, server Server, ttl time.Duration) error
	// Renew extends a server's time and records that it has begun to drain. The error is ErrFenced if it has been removed.
	Renew(ctx context.Context, server Server, ttl time.Duration) error
	// Leave removes a server, which frees its worlds.
	Leave(ctx context.Context, server string) error
	// Expire removes the servers whose time is up.
	Expire(ctx context.Context) error
	// Census returns the servers, and the number of all worlds.
	Census(ctx context.Context) (servers []Server, worlds int, err error)
}

// A World is one entry of the list.
type World struct {
	ID       int64 // never used again
	Name     string
	Head     uint64
	Owner    string // a server's ID, or ""
	OwnerURL string
}

// A Lease is the right to write a world.
type Lease struct {
	World  int64
	Server string
	Epoch  int64
	Head   uint64 // when it was acquired
}

// A Batch is the inputs from First to Last.
type Batch struct {
	First, Last uint64
	Revision    int    // of the engine that ran them
	Hash        string // of the state at Last
	Data        []byte
}

// A Trail says what the inputs from First to Last did. It can be worked out from the log, so some inputs have none.
type Trail struct {
	First, Last uint64
	Data        []byte
}

// A Receipt is what a request with an ID gave.
type Receipt struct {
	Key     []byte
	Seq     uint64
	Results []byte
}

// A Snapshot is the state at a seq.
type Snapshot struct {
	Seq         uint64
	Revision    int
	Hash        string
	Bytes       int64 // the world's counted size, or 0 if the server that wrote it did not count
	Data        []byte
	PacksDigest string
	Packs       []byte
}

// A Retention says what to keep. History is cut only at a snapshot, and only if Inputs or Age is given.
type Retention struct {
	Inputs   uint64        // at least so many of the latest
	Age      time.Duration // at least all that is younger
	Receipts time.Duration
}

// A Token lets one player into one world.
type Token struct {
	Hash      []byte
	World     int64
	WorldName string // filled in on reading
	Player    string
}

// A Seat is a player who has sat down, and is to be got up when they have gone.
type Seat struct {
	Player   string
	Operator bool // it was the operator who sat down under that name
}

// A Server is one process.
type Server struct {
	ID       string
	URL      string
	Operator string // stands for its operator's token, so that servers can tell whether they agree
	Draining bool   // it takes no more worlds
	Wants    string // a world that its owner is to hand to this one, which moves it to another store
	Worlds   int    // filled in by Census
}
