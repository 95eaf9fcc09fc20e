package history

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A Size is that of a snapshot, in bytes.
type Size struct{ Plain, Stored int }

// Snapshot returns a state as the store keeps it, with the source of its packs if that is asked for.
func (s State) Snapshot(withPacks bool) (store.Snapshot, Size, error) {
	return Archive{}.SnapshotOf(s, withPacks)
}

// Create stores a new world that starts from a state, at seq 0. The error may be store.ErrExists.
func Create(ctx context.Context, worlds store.Worlds, name string, start State) error {
	start.Seq = 0
	snapshot, _, err := start.Snapshot(true)
	if err != nil {
		return err
	}
	return worlds.Create(ctx, name, snapshot)
}

// SnapshotOf is [State.Snapshot], and reserves the memory that the snapshot takes.
func (a Archive) SnapshotOf(s State, withPacks bool) (snapshot store.Snapshot, size Size, err error) {
	snapshot = store.Snapshot{Seq: s.Seq, Revision: s.World.Revision(), Hash: s.World.Hash(), Bytes: s.World.Bytes(), PacksDigest: s.Packs.Digest}
	snapshot.Data, size.Plain, err = a.compress(s.World.WriteJSON)
	size.Stored = len(snapshot.Data)
	if withPacks && err == nil {
		snapshot.Packs, _, err = a.compress(func(w io.Writer) error {
			_, err := w.Write(s.Packs.JSON)
			return err
		})
	}
	return snapshot, size, err
}

// A gzip writer takes a megabyte to make.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// compress also returns the size of what was written.
func (a Archive) compress(write func(io.Writer) error) (data []byte, plain int, err error) {
	var packed bytes.Buffer
	w := compressors.Get().(*gzip.Writer)
	defer compressors.Put(w)
	defer w.Reset(nil)
	w.Reset(&packed)
	err = write(writerFunc(func(p []byte) (int, error) {
		plain += len(p)
		if err := a.reserve(int64(packed.Cap())); err != nil {
			return 0, err
		}
		return w.Write(p)
	}))
	if err == nil {
		err = w.Close()
	}
	return packed.Bytes(), plain, err
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// decompress also checks the data's CRC, once it has reached the end.
func decompress(to io.Writer, data []byte) error {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		_, err = io.Copy(to, r)
	}
	return err
}
