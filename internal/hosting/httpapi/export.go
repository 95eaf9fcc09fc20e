package httpapi

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

// seqHeader says which state a save or statistics are of, since their bodies are as the commands write them.
const seqHeader = "Sandboxctl-Seq"

func (c *call) state() error {
	state, err := c.stateAt()
	if err != nil {
		return err
	}
	return c.sendSave(state)
}

// sendSave sends the very bytes that a command would save, if there is memory for that, and otherwise streams the same save.
func (c *call) sendSave(state history.State) error {
	const copies = 8 // of its text, that putting a save in canonical form takes
	var size byteCount
	if err := state.Stream(&size); err != nil {
		return err
	}
	hold := c.server.host.Memory.NewAccount().NewHold()
	defer hold.Release()
	if hold.Resize(copies*int64(size)) != nil {
		return c.streamSave(state.Seq, state.Stream)
	}
	saved := bytes.NewBuffer(make([]byte, 0, size+64))
	if err := state.Save(saved); err != nil {
		return err
	}
	_ = hold.Resize(int64(size)) // that is less
	return c.streamSave(state.Seq, func(w io.Writer) error {
		_, err := saved.WriteTo(w)
		return err
	})
}

type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

func (c *call) streamSave(seq uint64, write func(io.Writer) error) error {
	c.w.Header().Set(seqHeader, strconv.FormatUint(seq, 10))
	return c.download("application/json", write)
}

// download sends a long reply as it is made.
func (c *call) download(contentType string, write func(io.Writer) error) error {
	c.startReply(contentType)
	out := bufio.NewWriterSize(c.w, 1<<15)
	if err := write(out); err != nil {
		c.server.log.Warn("a download broke off", "route", c.route.pattern, "world", c.r.PathValue("world"), "error", err)
		panic(http.ErrAbortHandler) // so that the caller cannot take a part for the whole
	}
	_ = out.Flush() // the caller has gone
	return nil
}
