package httpapi

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

// A player has readTimeout to take each piece of a reply.
const (
	pieceBytes  = 64 << 10
	readTimeout = 10 * time.Second
)

// A playerWriter charges a player for all that they are sent, and gives up on one who does not read it.
type playerWriter struct {
	http.ResponseWriter
	allowance *host.Allowance
}

func (w playerWriter) Write(text []byte) (written int, err error) {
	w.allowance.OweSent(len(text))
	for piece := range slices.Chunk(text, pieceBytes) {
		// A program's own ResponseWriter may have no deadlines.
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(readTimeout))
		n, err := w.ResponseWriter.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// Unwrap is for [http.ResponseController].
func (w playerWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (c *call) reply(status int, value any) error { return c.replyRaw(status, encode(value)) }

// replyRaw writes nothing if there is no memory to hold the text until it has been read.
func (c *call) replyRaw(status int, text []byte) error {
	if err := c.tab().Add(len(text)); err != nil {
		return err
	}
	c.status = status
	writeJSON(c.w, status, text)
	return nil
}

// startReply begins a success whose body is written piece by piece.
func (c *call) startReply(contentType string) {
	c.status = http.StatusOK
	setHeaders(c.w, contentType)
}

// encode takes one of our own types.
func encode(value any) []byte {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		panic(fmt.Errorf("%T is not plain data: %w", value, err))
	}
	return append(text, '\n')
}

func setHeaders(w http.ResponseWriter, contentType string) {
	header := w.Header()
	header["Content-Type"], header["Cache-Control"], header["X-Content-Type-Options"] = []string{contentType}, []string{"no-store"}, []string{"nosniff"}
}

func writeJSON(w http.ResponseWriter, status int, text []byte) {
	setHeaders(w, "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(text) // the caller has gone
}
