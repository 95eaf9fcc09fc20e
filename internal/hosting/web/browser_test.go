package web_test

import (
	"cmp"
	"crypto/tls"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/server"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// serveWithAccounts returns the URL of a server below a prefix, whose players are named by the cookie "user".
func serveWithAccounts(t *testing.T) string {
	byCookie := func(r *http.Request) (server.Caller, error) {
		cookie, err := r.Cookie("user")
		if err != nil {
			return server.Caller{}, nil
		}
		return server.Caller{Player: cookie.Value}, nil
	}
	srv, err := server.Open(t.Context(), server.Config{Store: t.TempDir(), Authenticate: byCookie, ManualTicks: true, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	site := httptest.NewServer(http.StripPrefix("/game", srv))
	t.Cleanup(func() {
		site.Close()
		require.NoError(t, srv.Close())
	})
	return site.URL + "/game"
}

// serveBehindProxy returns the URL of a server, and that of a proxy which serves it by TLS and HTTP/2 below a path.
func serveBehindProxy(t *testing.T) (direct, proxied string) {
	const prefix = "/games/blocks"
	direct = servertest.Start(t, "--grace", "1s").URL
	target, err := url.Parse(direct)
	require.NoError(t, err)
	proxy := httptest.NewUnstartedServer(http.StripPrefix(prefix, httputil.NewSingleHostReverseProxy(target)))
	proxy.EnableHTTP2 = true
	proxy.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}, MinVersion: tls.VersionTLS12} // WebSockets need the second
	proxy.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	return direct, proxy.URL + prefix
}

// TestInChromium runs the tests in browser/. CHROMIUM may name another build of it.
func TestInChromium(t *testing.T) {
	const needs = "chromium, node, and `npm ci` in internal/hosting/web"
	servertest.SkipUnlessAsked(t, needs)
	chromium, noChromium := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	_, noNode := exec.LookPath("node")
	_, noDriver := os.Stat("node_modules/playwright-core")
	require.NoError(t, cmp.Or(noChromium, noNode, noDriver), "these need "+needs)
	scripts, err := filepath.Glob("browser/*.js")
	require.NoError(t, err)
	for _, script := range scripts {
		require.FileExists(t, script) // looking at it lets a change undo go test's cache
	}
	program, err := os.Executable()
	require.NoError(t, err)
	node := exec.CommandContext(t.Context(), "node", "--test-reporter=spec", "browser/all.js")
	node.Env = append(os.Environ(), servertest.ActVariable+"=1", "SANDBOXCTL="+program, "CHROMIUM="+chromium, "SITE_WITH_ACCOUNTS="+serveWithAccounts(t))
	direct, proxied := serveBehindProxy(t)
	node.Env = append(node.Env, "SITE_BEHIND_PROXY="+direct, "PROXY="+proxied)
	node.Stdout = t.Output()
	node.Stderr = node.Stdout
	require.NoError(t, node.Run())
}
