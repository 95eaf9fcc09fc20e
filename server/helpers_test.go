package server_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/pack"
	"github.com/sandboxctl/sandboxctl/server"
)

const (
	world = "/v1/worlds/main"
	post  = "POST " + world + "/requests"
)

// accounts takes a name from a cookie, or from a bearer token of its own. It fails on any other token.
func accounts(r *http.Request) (server.Caller, error) {
	name, isOwn := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer own:")
	if cookie, err := r.Cookie("user"); err == nil {
		name = cookie.Value
	} else if name != "" && !isOwn {
		return server.Caller{}, errors.New("the secret database is down")
	}
	player, home, _ := strings.Cut(name, "@")
	return server.Caller{Operator: name == "root", Player: player, World: home}, nil
}

func cookie(name string) http.Header { return http.Header{"Cookie": {"user=" + name}} }
func bearer(token string) http.Header {
	return http.Header{"Authorization": {"Bearer " + token}}
}

func with(header http.Header, name, value string) http.Header {
	header = header.Clone()
	header.Set(name, value)
	return header
}

// A site is a server that another program has mounted below /game.
type site struct {
	*server.Server
	t   *testing.T
	url string
}

// open serves the test pack, unless the config has another, with accounts and without a clock.
func open(t *testing.T, config server.Config) *site {
	t.Helper()
	mux := http.NewServeMux()
	host := httptest.NewServer(mux)
	t.Cleanup(host.Close)
	var err error
	if config.Packs == nil {
		config.Packs, err = pack.Load(pack.Dir("../internal/hosting/httpapi/testdata/vault"))
		require.NoError(t, err)
	}
	config.Store = cmp.Or(config.Store, t.TempDir())
	config.URL = host.URL + "/game"
	config.Authenticate = accounts
	config.ManualTicks = true
	config.Log = slog.New(slog.DiscardHandler)
	srv, err := server.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, srv.Close()) })
	mux.Handle("/game/", http.StripPrefix("/game", srv))
	return &site{srv, t, config.URL}
}

func (s *site) call(header http.Header, line, body string) servertest.Response {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header = header
	response, err := servertest.HTTP.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return servertest.Response{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

func (s *site) ok(header http.Header, line, body string) string {
	s.t.Helper()
	response := s.call(header, line, body)
	require.Equal(s.t, 2, response.Status/100, "%s: %s", line, response.Body)
	return response.Body
}

func (s *site) token(player string) string {
	s.t.Helper()
	issued := s.ok(cookie("root"), "POST "+world+"/tokens", `{"player": "`+player+`"}`)
	return servertest.Decode[struct{ Token string }](s.t, issued).Token
}

type socket struct {
	t    *testing.T
	conn *websocket.Conn
}

func (s *site) dial(header http.Header, query string) (socket, error) {
	conn, _, err := websocket.Dial(s.t.Context(), s.url+world+"/events"+query, &websocket.DialOptions{HTTPHeader: header})
	if err == nil {
		s.t.Cleanup(func() { conn.CloseNow() })
	}
	return socket{s.t, conn}, err
}

func (s *site) listen(header http.Header, query string) socket {
	s.t.Helper()
	ws, err := s.dial(header, query)
	require.NoError(s.t, err)
	return ws
}

func (s socket) send(text string) {
	require.NoError(s.t, s.conn.Write(s.t.Context(), websocket.MessageText, []byte(text)))
}

// next returns the next message that is no update.
func (s socket) next() string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	for {
		_, message, err := s.conn.Read(ctx)
		require.NoError(s.t, err)
		if !strings.HasPrefix(string(message), `{"type":"update"`) {
			return string(message)
		}
	}
}
