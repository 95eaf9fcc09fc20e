package servertest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// HTTP keeps enough connections open for a load.
var HTTP = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// A Response is a whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Do makes a call, such as "GET /v1/worlds", with a token unless that is empty. It suits any goroutine.
func Do(ctx context.Context, server, token, call, body string) (Response, error) {
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequestWithContext(ctx, method, server+path, strings.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := HTTP.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header, string(text)}, err
}

// As is Do for a call that must be answered.
func (s *Server) As(token, call, body string) Response {
	s.t.Helper()
	response, err := Do(context.Background(), s.URL, token, call, body)
	require.NoError(s.t, err, call)
	return response
}

// OK makes a call as the operator, and requires a success.
func (s *Server) OK(call, body string) Response {
	s.t.Helper()
	response := s.As(Operator, call, body)
	require.Equal(s.t, 2, response.Status/100, "%s: %s", call, response.Body)
	return response
}

// Token issues a player's token.
func (s *Server) Token(world, player string) string {
	s.t.Helper()
	name, _ := json.Marshal(player) // a string
	return Decode[struct{ Token string }](s.t, s.OK("POST /v1/worlds/"+world+"/tokens", fmt.Sprintf(`{"player": %s}`, name)).Body).Token
}

// Decode reads JSON, and matches names in any letter case.
func Decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}
