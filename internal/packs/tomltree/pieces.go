package tomltree

// BurntSushi/toml keeps several records of every key in a text, and they get slow as they grow. No rule of
// TOML links two top-level keys, so a file is decoded in pieces that share none.

// pieceBytes is the least size of a piece. Below it, starting the library costs more than is saved.
const pieceBytes = 2 << 10

// A cut is where a piece starts: at the top of the file, or at the line of a header.
type cut struct {
	offset int // in the text to decode
	line   int
	field  int // the index of the piece's first top-level key
}

// cuts are in order, and the first is the top of the file.
type cuts []cut

// offer takes a header whose top-level key is new.
func (cs *cuts) offer(c cut) {
	if c.offset-(*cs)[len(*cs)-1].offset >= pieceBytes {
		*cs = append(*cs, c)
	}
}

// rejoin makes one piece of all those since a top-level key, which a header has named again.
func (cs *cuts) rejoin(field int) {
	for (*cs)[len(*cs)-1].field > field {
		*cs = (*cs)[:len(*cs)-1]
	}
}
