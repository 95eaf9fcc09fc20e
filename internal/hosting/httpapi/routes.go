package httpapi

import (
	"net/http"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
	"github.com/sandboxctl/sandboxctl/internal/hosting/web"
)

// An audience is who may call a route.
type audience uint8

const (
	anybody audience = iota
	players          // and the operator; on a world's route, that world's players
	operator
)

type route struct {
	pattern  string // one with {world} runs on the server that has the world
	audience audience
	handle   func(*call) error
	query    string // the parameters that it takes, with spaces between
}

const eventsPattern = "GET /v1/worlds/{world}/events"

var routes = []route{
	{"GET /healthz", anybody, (*call).health, ""},
	{"GET /openapi.json", anybody, (*call).openAPI, ""},
	{"GET /metrics", operator, (*call).metrics, ""},
	{"GET /v1/me", players, (*call).me, ""},
	{"GET /v1/games", operator, (*call).listGames, ""},
	{"GET /v1/worlds", operator, (*call).listWorlds, ""},
	{"POST /v1/worlds", operator, (*call).createWorld, "name"},
	{"GET /v1/worlds/{world}", operator, (*call).describeWorld, ""},
	{"DELETE /v1/worlds/{world}", operator, (*call).deleteWorld, "confirm"},

	{"POST /v1/worlds/{world}/requests", players, (*call).postRequests, "as"},
	{eventsPattern, players, (*call).events, "as auth client from player"},
	{"GET /v1/worlds/{world}/view", players, (*call).view, "area as at player"},
	{"GET /v1/worlds/{world}/content", players, (*call).content, "as at"},
	{"POST /v1/worlds/{world}/console", players, (*call).console, "as at"},

	{"GET /v1/worlds/{world}/state", operator, (*call).state, "at"},
	{"GET /v1/worlds/{world}/stats", operator, (*call).stats, "at radius item csv from to every flows"},
	{"GET /v1/worlds/{world}/search", operator, (*call).search, "from to " + search.Parameters},
	{"GET /v1/worlds/{world}/log", operator, (*call).log, "from to"},
	{"GET /v1/worlds/{world}/history", operator, (*call).history, "from to limit"},
	{"GET /v1/worlds/{world}/history/{seq}", operator, (*call).step, ""},
	{"GET /v1/worlds/{world}/snapshots", operator, (*call).snapshots, "from"},
	{"GET /v1/worlds/{world}/players", operator, (*call).listPlayers, ""},
	{"POST /v1/worlds/{world}/tokens", operator, (*call).issueToken, ""},
	{"DELETE /v1/worlds/{world}/tokens", operator, (*call).revokeTokens, "player reason"},
	{"DELETE /v1/worlds/{world}/tokens/{player}", operator, (*call).revokeTokens, "reason"},
	{"GET /v1/worlds/{world}/packs", operator, (*call).packs, "at"},
	{"PUT /v1/worlds/{world}/packs", operator, (*call).reload, ""},
	{"GET /v1/worlds/{world}/scripts", operator, (*call).scripts, ""},
}

// Patterns returns the method and the path of every route.
func Patterns() (patterns []string) {
	for _, r := range routes {
		patterns = append(patterns, r.pattern)
	}
	return patterns
}

func (s *Server) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range routes {
		mux.Handle(r.pattern, s.handler(r))
		method, path, _ := strings.Cut(r.pattern, " ")
		methods[path] = append(methods[path], method)
	}
	for path, allowed := range methods {
		mux.Handle(path, s.handler(route{pattern: "other", audience: audienceOf(path), handle: func(c *call) error {
			c.w.Header().Set("Allow", strings.Join(allowed, ", "))
			return refuse(http.StatusMethodNotAllowed, "this route takes %s", strings.Join(allowed, " or "))
		}}))
	}
	notFound := func(*call) error {
		return refuse(http.StatusNotFound, "there is no such route; /openapi.json lists them")
	}
	mux.Handle("/v1/", s.handler(route{pattern: "other", audience: players, handle: notFound}))
	mux.Handle("/", web.Handler(s.handler(route{pattern: "other", handle: notFound}), s.options.Authenticate != nil))
	return mux
}

func audienceOf(path string) audience {
	if strings.HasPrefix(path, "/v1/") {
		return players
	}
	return anybody
}

func (c *call) health() error {
	if !c.server.host.Healthy() {
		return refuse(http.StatusServiceUnavailable, "the server is stopping, or cannot commit to its store")
	}
	return c.replyRaw(http.StatusOK, []byte(`{"ok":true}`+"\n"))
}
