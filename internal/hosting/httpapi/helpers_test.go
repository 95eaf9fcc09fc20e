package httpapi_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // the slow tests wait for timeouts; the command line still wins
	servertest.Main(m)
}

const (
	vault    = "testdata/vault"
	operator = servertest.Operator
	world    = "/v1/worlds/main"
	post     = "POST " + world + "/requests"

	// patience bounds a wait for what must happen, so that a fault fails a test and does not hang it.
	patience = time.Minute
)

// startVault serves the test pack, with ada in the world.
func startVault(t testing.TB, args ...string) *servertest.Server {
	t.Helper()
	s := servertest.Start(t, append([]string{"--pack", vault}, args...)...)
	s.OK(post, `{"type": "join", "actor": "ada"}`)
	return s
}

// matches asserts that a JSON object has at least what is wanted.
func matches(t testing.TB, want, got string) {
	t.Helper()
	mismatch := expect.Within(testkit.Object(t, want), testkit.Object(t, got))
	assert.Nil(t, mismatch, "%v in %s", mismatch, got)
}

func refused(t testing.TB, r servertest.Response, status int, part string) {
	t.Helper()
	require.Equal(t, status, r.Status, r.Body)
	cause := servertest.Decode[struct{ Code, Error string }](t, r.Body)
	assert.NotEmpty(t, cause.Code)
	assert.Contains(t, cause.Error, part)
}

func seqOf(t testing.TB, r servertest.Response) uint64 {
	t.Helper()
	return servertest.Decode[struct{ Seq uint64 }](t, r.Body).Seq
}

// counts returns how often the test pack has counted each name.
func counts(t testing.TB, s *servertest.Server) map[string]int {
	t.Helper()
	type reply struct {
		Results []struct {
			Output struct{ Counts map[string]int }
		}
	}
	return servertest.Decode[reply](t, s.OK(post, `{"type": "inspect", "data": "vault"}`).Body).Results[0].Output.Counts
}

// command runs the program in this process against a server, as its operator unless the line has a token.
func command(s *servertest.Server, stdin, line string) testkit.Outcome {
	name, rest, _ := strings.Cut(line, " ")
	return testkit.Run(stdin, fmt.Sprintf("%s --server %s --token %s %s", name, s.URL, operator, rest))
}

func replaysExactly(t testing.TB, s *servertest.Server) {
	t.Helper()
	assert.Contains(t, testkit.Run("", "replay --data "+s.Data).OK(t), "recorded hashes match")
}

type message struct {
	Type      string
	From, Seq uint64
	Events    []struct {
		Event, Name string
		Seq         uint64
	}
	Text string `json:"-"`
}

type socket struct {
	*websocket.Conn
	t testing.TB
}

// dial opens a stream, with the token as its first message.
func dial(t testing.TB, s *servertest.Server, token, path string) *socket {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), s.URL+path, nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	ws := &socket{conn, t}
	ws.send(fmt.Sprintf(`{"token": %q}`, token))
	return ws
}

// listen is dial for a stream that must open.
func listen(t testing.TB, s *servertest.Server, token, query string) *socket {
	t.Helper()
	ws := dial(t, s, token, world+"/events"+query)
	first := ws.next()
	require.Equal(t, "hello", first.Type, first.Text)
	return ws
}

// handshake returns the status of opening a stream with the token in the header.
func handshake(t testing.TB, s *servertest.Server, token, path string) int {
	conn, response, err := websocket.Dial(t.Context(), s.URL+path, &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + token}}}) //nolint:bodyclose // Dial closes it
	if err == nil {
		_ = conn.CloseNow()
	}
	require.NotNil(t, response, err)
	return response.StatusCode
}

func (ws *socket) send(text string) {
	ws.t.Helper()
	require.NoError(ws.t, ws.Write(ws.t.Context(), websocket.MessageText, []byte(text)))
}

// next also checks the message against the OpenAPI document.
func (ws *socket) next() message {
	ws.t.Helper()
	ctx, cancel := context.WithTimeout(ws.t.Context(), patience)
	defer cancel()
	_, text, err := ws.Read(ctx)
	require.NoError(ws.t, err)
	conforms(ws.t, document(ws.t).Components.Schemas["Message"].Value, string(text))
	m := servertest.Decode[message](ws.t, string(text))
	m.Text = string(text)
	return m
}

// until returns the next message of a type.
func (ws *socket) until(kind string) message {
	ws.t.Helper()
	for {
		if m := ws.next(); m.Type == kind {
			return m
		}
	}
}

// updates returns those from one seq up to another, which must follow on from each other.
func (ws *socket) updates(from, to uint64) (all []message) {
	ws.t.Helper()
	for from < to {
		m := ws.until("update")
		require.Equal(ws.t, from, m.From, m.Text)
		require.Greater(ws.t, m.Seq, m.From, m.Text)
		all, from = append(all, m), m.Seq
	}
	return all
}

func texts(messages []message) (text string) {
	for _, m := range messages {
		text += m.Text + "\n"
	}
	return text
}
