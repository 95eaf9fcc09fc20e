package httpapi_test

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestAFloodingPlayerIsRefusedAndOthersAreNot(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--player-rate", "1")
	ada, bob := s.Token("main", "ada"), s.Token("main", "bob")
	refused(t, s.As(ada, post, `{"type": "count", "repeat": 11}`), 413, "limit of 10 requests")
	refused(t, s.As(ada, post, strings.Repeat(" ", 1<<20+1)), 413, "limit of 1 MiB")
	accepted := 0
	for r := s.As(ada, post, `{"type": "count"}`); r.Status != 429; r = s.As(ada, post, `{"type": "count"}`) {
		accepted++
		require.Less(t, accepted, 1000, r.Body)
	}
	r := s.As(s.Token("main", "ada"), post, `{"type": "count", "repeat": 10}`)
	refused(t, r, 429, "1 requests a second")
	assert.NotEmpty(t, r.Header.Get("Retry-After"))
	assert.Equal(t, 200, s.As(bob, post, `{"type": "count", "name": "bob"}`).Status)
	assert.Equal(t, map[string]int{"all": accepted, "bob": 1}, counts(t, s))
}

func TestARunawayScriptStopsNoOtherWorld(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	s.OK("POST /v1/worlds", `{"name": "other", "from": {"world": "main"}}`)
	matches(t, `{"results": [{"code": "script_limit"}]}`, s.OK(post, `{"type": "spin"}`).Body)
	matches(t, `{"failures": [{"code": "script_limit", "file": "vault/scripts/vault.lua", "count": 1}]}`, s.OK("GET "+world+"/scripts", "").Body)
	spun := func() int {
		return servertest.Decode[struct{ Failures []struct{ Count int } }](t, s.OK("GET "+world+"/scripts", "").Body).Failures[0].Count
	}
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go func() {
		_, _ = servertest.Do(ctx, s.URL, operator, post, `{"type": "spin", "repeat": 1000000}`) // it takes hours
	}()
	require.Eventually(t, func() bool { return spun() > 1 }, patience, 10*time.Millisecond)
	matches(t, `{"results": [{"ok": true}]}`, s.OK("POST /v1/worlds/other/requests", `{"type": "count"}`).Body)
	matches(t, `{"seq": 2}`, s.OK("GET "+world+"/view", "").Body)
	assert.Regexp(t, `sandboxctl_script_steps_total\{pack="vault"\} [1-9]`, s.OK("GET /metrics", "").Body)
	hangUp()
	matches(t, `{"seq": 3}`, s.OK(post, `{"type": "count"}`).Body)
}

func TestASlowPlayersBatchIsGivenUpAndCostsThem(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it runs to the limit of three seconds")
	}
	s := startVault(t)
	ada := s.Token("main", "ada")
	refused(t, s.As(ada, post, `{"type": "count"} {"type": "spin", "repeat": 499}`), 413, "ran for too long")
	refused(t, s.As(ada, post, `{"type": "count", "repeat": 750}`), 429, "")
	matches(t, `{"seq": 2, "results": [{"output": {"count": 1}}]}`, s.OK(post, `{"type": "count"}`).Body)
	replaysExactly(t, s)
}

func TestConnectionsPastTheLimitAreToldSo(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--pack", vault, "--max-connections", "2")
	open := func() (net.Conn, int) {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		fmt.Fprint(conn, "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return conn, response.StatusCode
	}
	first, _ := open()
	_, second := open()
	_, third := open()
	assert.Equal(t, []int{200, 429}, []int{second, third})
	require.NoError(t, first.Close())
	assert.Eventually(t, func() bool { _, status := open(); return status == 200 }, patience, 10*time.Millisecond)
}

func TestOtherSitesAreRefusedUnlessAllowed(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--allow-origin", "https://friend.example/")
	from := func(origin, method string) (int, string) {
		request, err := http.NewRequestWithContext(t.Context(), method, s.URL+world+"/requests", strings.NewReader(`{"type": "count"}`))
		require.NoError(t, err)
		request.Header = http.Header{"Origin": {origin}, "Authorization": {"Bearer " + operator}}
		response, err := servertest.HTTP.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode, response.Header.Get("Access-Control-Allow-Origin")
	}
	for _, c := range []struct {
		origin, method string
		status         int
		allowed        string
	}{
		{s.URL, "POST", 200, ""}, {"https://friend.example", "OPTIONS", 204, "https://friend.example"}, {"https://friend.example", "POST", 200, "https://friend.example"},
		{"https://other.example", "OPTIONS", 403, ""}, {"https://other.example", "POST", 403, ""}, {"null", "POST", 403, ""},
	} {
		status, allowed := from(c.origin, c.method)
		assert.Equal(t, []any{c.status, c.allowed}, []any{status, allowed}, c.origin)
	}
	assert.Equal(t, map[string]int{"all": 2}, counts(t, s))
}

func TestTLS(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file := t.TempDir() + "/both.pem"
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	require.NoError(t, os.WriteFile(file, both, 0o600))
	s := servertest.Start(t, "--pack", vault, "--tls-cert", file, "--tls-key", file)
	require.True(t, strings.HasPrefix(s.URL, "https://"), s.URL)
	response, err := donor.Client().Get(s.URL + "/healthz")
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, 200, response.StatusCode)
	command(s, "", "stats").Refused(t, "certificate")
}

func TestServeRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	serve := "serve --listen 127.0.0.1:0 --data " + t.TempDir() + " "
	for flags, cause := range map[string]string{
		"--data " + s.Data: "another server is using this data folder",
		"--listen " + strings.TrimPrefix(s.URL, "http://"): "name another HOST:PORT with --listen",
		"--tick-rate -1":           "--tick-rate",
		"--keep soon":              "a number of inputs, or a time",
		"--tls-cert x":             "go together",
		"--allow-origin friend":    "a scheme, a host",
		"--store mysql://x":        "a folder or a postgres:// URL",
		"--pack testdata/nowhere":  "testdata/nowhere",
		"--world testdata/no.toml": "testdata/no.toml",
	} {
		testkit.Run("", serve+flags).Refused(t, cause)
	}
	s.OK(post, `{"type": "count"}`)
}
