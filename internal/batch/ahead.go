package batch

import (
	"errors"
	"io"
	"iter"
	"runtime"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Chunk is the entries that one read of a batch completed.
type Chunk struct {
	Entries []Entry
	Bytes   int // of input, read since the chunk before
}

// chunksAhead bounds the memory that reading ahead takes.
const chunksAhead = 4

var errAbandoned = errors.New("nobody wants the rest of the batch")

// ReadAhead yields a batch in chunks, which another goroutine decodes while the caller works. An entry
// never waits for later input. A chunk is valid until the next one. An error is that of [Reader.Next],
// and comes last, after every entry before it.
//
// If the caller stops early, the goroutine ends once a read that is under way has returned.
func ReadAhead(name string, input io.Reader, rules *engine.GameRules) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		c := &chunker{
			input: input, abandoned: make(chan struct{}),
			full: make(chan Chunk, chunksAhead+1), spare: make(chan []Entry, chunksAhead),
		}
		for range chunksAhead - 1 {
			c.spare <- nil
		}
		defer close(c.abandoned)
		go c.decode(NewReader(name, c, rules))
		for chunk := range c.full {
			if !yield(chunk, nil) {
				return
			}
			c.spare <- chunk.Entries[:0]
		}
		if !errors.Is(c.err, io.EOF) {
			yield(Chunk{}, c.err)
		}
	}
}

// A chunker stands between a Reader and its input, to hand over what is decoded before each read.
// Its slices of entries go round, and the channels have room for all of them, so no send blocks.
type chunker struct {
	input     io.Reader
	current   Chunk
	full      chan Chunk
	spare     chan []Entry
	abandoned chan struct{}
	err       error // set before full is closed
}

func (c *chunker) decode(reader *Reader) {
	defer close(c.full)
	for {
		entry, err := reader.Next()
		if err != nil {
			c.err = err
			c.full <- c.current
			return
		}
		c.current.Entries = append(c.current.Entries, entry)
	}
}

func (c *chunker) Read(p []byte) (int, error) {
	if len(c.current.Entries) > 0 {
		c.full <- c.current
		c.current = Chunk{}
		select {
		case c.current.Entries = <-c.spare:
		case <-c.abandoned:
		}
	}
	select {
	case <-c.abandoned:
		return 0, errAbandoned
	default:
	}
	// With every core busy, a garbage collection would wait long for its turn, and slow both goroutines meanwhile.
	runtime.Gosched()
	n, err := c.input.Read(p)
	c.current.Bytes += n
	return n, err
}
