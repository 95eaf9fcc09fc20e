package httpapi_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

func TestThePagesOwnSiteIsKnownBehindAProxy(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--allow-origin", "https://friend.example:443")
	call := func(host, origin, fetchSite string) (int, http.Header) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+world+"/state", nil)
		require.NoError(t, err)
		request.Host = host
		request.Header = http.Header{"Origin": {origin}, "Authorization": {"Bearer " + operator}, "Sec-Fetch-Site": {fetchSite}}
		response, err := servertest.HTTP.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode, response.Header
	}
	for _, c := range []struct {
		host, origin, fetchSite string
		status                  int
	}{
		{"game.example", "https://game.example:8443", "", 200},
		{"game.example", "https://game.example:8443", "same-origin", 200},
		{"game.example:443", "https://game.example", "", 200},
		{"Game.example:80", "http://game.example", "", 200},
		{"[::1]", "http://[::1]:8080", "", 200},
		{"game.example", "https://game.example:8443", "same-site", 403},
		{"game.example:7777", "https://game.example:8443", "", 403},
		{"game.example:7777", "https://game.example", "", 403},
		{"game.example", "https://friend.example:8443", "", 403},
		{"game.example", "http://friend.example", "", 403},
	} {
		status, _ := call(c.host, c.origin, c.fetchSite)
		assert.Equal(t, c.status, status, c)
	}
	status, header := call("game.example", "https://friend.example", "cross-site")
	assert.Equal(t, 200, status)
	assert.Contains(t, header.Get("Access-Control-Expose-Headers"), "Sandboxctl-Seq")
}

func TestAQueryThatCannotBeReadIsRefused(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	for _, query := range []string{"at=0;", "at=%zz", "%=1&at=0"} {
		refused(t, s.As(operator, "GET "+world+"/state?"+query, ""), 400, "cannot read the query")
	}
	assert.Equal(t, 400, handshake(t, s, "", world+"/events?from=0;"))
}
