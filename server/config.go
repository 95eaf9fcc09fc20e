package server

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/pack"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// retryWindow is how long a request_id is remembered, at least.
const retryWindow = 24 * time.Hour

// A Config says what to serve, and how. A field that is left zero has the default of "sandboxctl serve".
type Config struct {
	// Store is a folder for SQLite, which is made if it is missing, or a "postgres://" URL.
	// The default is "./sandbox-data".
	Store string

	// Packs are what new worlds run. The default is the folder ./content if there is one, or else "base".
	// A world that is stored already keeps its own packs until it is reloaded: by Watch, or when the
	// operator calls PUT /v1/worlds/NAME/packs with no body, which reads these packs' files again.
	Packs *pack.Packs
	// World is the state that new worlds start in, and must run under Packs. The default is that of
	// [pack.Packs.NewWorld], but a built-in game gets a secret seed.
	World *engine.WorldState
	// Watch reloads the worlds that run packs from [pack.Dir] whenever those packs' files change.
	Watch bool

	// Authenticate says whose a call is, by your program's own accounts. It returns the zero Caller
	// for a call without valid credentials, which then needs one of the server's tokens or gets a 401.
	// An error means that you cannot tell just now: it is logged, and the caller gets a 503.
	// If a call carries one of the server's tokens, the token decides.
	//
	// It is called concurrently, once for each call that needs a caller, and once for a WebSocket as it
	// opens. It must not read the body. When servers share a store, the one that has the world asks
	// again, with the call's headers and cookies.
	Authenticate func(*http.Request) (Caller, error)
	// OperatorToken is the operator's token. The default is the environment's SANDBOXCTL_TOKEN, or else
	// the one in TokenFile, which is made at the first start. Servers that share a store need the same.
	OperatorToken string
	// TokenFile is by default operator.token in Store's folder, or in ./sandbox-data with PostgreSQL.
	TokenFile string
	// Origins are other sites whose pages may call, such as "https://example.org". Browsers' calls from
	// any other site are refused. "*" allows every site to call with a token, but never with an account,
	// since a browser sends its cookies whichever page asks.
	Origins []string

	// TickRate is how many ticks each world runs in a second. The default is 20.
	TickRate float64
	// ManualTicks stops that clock, so that only the operator's requests tick.
	ManualTicks bool
	// PlayerRate is how many requests each player may send in a second. The default is 100.
	PlayerRate float64
	// Grace is how long a player who has sat down stays in the game once their last tab or terminal is gone.
	// The default is 10 seconds.
	Grace time.Duration

	// KeepInputs and KeepFor let old history go: each world keeps at least that many of its latest
	// inputs, and at least those of that long. The default is to keep everything.
	KeepInputs uint64
	KeepFor    time.Duration
	// AcceptDivergence opens a world even if its log does not replay to the recorded hash.
	AcceptDivergence bool

	// MaxMemory is the bytes that the server may take; at least 32 MiB. When they run short, it closes idle
	// worlds and refuses the largest with a 503. One world can take about a quarter. The default is what
	// the machine or its cgroup has. Garbage can double the heap, so a program that runs close to this should
	// also set GOMEMLIMIT to two thirds of it.
	MaxMemory int64

	// URL is where other servers reach this handler, with any prefix, such as "http://10.0.0.5:8080/game".
	// Only PostgreSQL needs it, since servers that share a store forward calls to each other.
	URL string
	// Lease is how long this server may be silent before others take its worlds. The default is 5 seconds.
	Lease time.Duration

	// TLS makes [Server.Serve] speak HTTPS.
	TLS *tls.Config
	// MaxConnections is the most that [Server.Serve] keeps open. The default is 10,000.
	MaxConnections int

	// Log gets the server's messages, and what scripts print. The default is [slog.Default].
	Log *slog.Logger

	flagged //nolint:unused // launch.Unseal reaches it through its method
}

// flagged is the content that the command line's flags name, which stands in for Packs. It is not loaded
// until a world needs it, so that a server with stored worlds starts even if its folders have mistakes.
type flagged = launch.Sealed //nolint:unused // it is embedded in Config

// A Caller is who sent a call. The zero Caller is nobody.
type Caller struct {
	// Operator gives every right in every world. Player then only keeps one operator's request_ids
	// apart from another's.
	Operator bool
	// Player is the player's ID in the world: 1 to 256 bytes of UTF-8, with no control characters.
	Player string
	// World is the one world that the player may use in this call. The default is "main". To let them
	// into any world, give the request's PathValue("world").
	World string
}

func (c *Config) fillDefaults() {
	c.Store = cmp.Or(c.Store, settings.DataFolder)
	folder := c.Store
	if store.IsPostgres(c.Store) {
		folder = settings.DataFolder
	}
	c.TokenFile = cmp.Or(c.TokenFile, settings.TokenFile(folder))
	if !c.ManualTicks {
		c.TickRate = cmp.Or(c.TickRate, settings.TickRate)
	}
	c.PlayerRate = cmp.Or(c.PlayerRate, settings.PlayerRate)
	c.Grace = cmp.Or(c.Grace, settings.Grace)
	c.Lease = cmp.Or(c.Lease, settings.Lease)
	c.MaxConnections = cmp.Or(c.MaxConnections, settings.MaxConnections)
	c.MaxMemory = cmp.Or(c.MaxMemory, memory.OfMachine())
	c.Log = cmp.Or(c.Log, slog.Default())
}

func (c *Config) check() error {
	switch {
	case c.ManualTicks && c.TickRate != 0:
		return errors.New("Config.TickRate does not go with Config.ManualTicks")
	case c.KeepFor < 0:
		return fmt.Errorf("Config.KeepFor is %v; it must not be negative", c.KeepFor)
	case c.World != nil && c.Packs == nil:
		return errors.New("Config.World needs the Config.Packs that it runs under")
	case c.URL == "" && store.IsPostgres(c.Store):
		return errors.New("Config.URL is empty; with PostgreSQL it must say where other servers reach this one")
	}
	return errors.Join(
		settings.CheckTickRate("Config.TickRate", c.TickRate),
		settings.CheckPlayerRate("Config.PlayerRate", c.PlayerRate),
		settings.CheckConnections("Config.MaxConnections", c.MaxConnections),
		settings.CheckGrace("Config.Grace", c.Grace),
		settings.CheckLease("Config.Lease", c.Lease),
		settings.CheckMemory("Config.MaxMemory", c.MaxMemory),
	)
}

// options returns all but the store and the operator's token.
func (c *Config) options() (options httpapi.Options, err error) {
	if err := c.check(); err != nil {
		return options, err
	}
	pool, gate := memory.Divide(c.MaxMemory)
	options = httpapi.Options{
		Host: host.Options{
			Library: &history.Library{Log: printsTo(c.Log), Gate: gate}, Log: c.Log, Memory: pool,
			TickRate: c.TickRate, Lease: c.Lease, Grace: c.Grace, AcceptDivergence: c.AcceptDivergence,
			Keep: store.Retention{Inputs: c.KeepInputs, Age: c.KeepFor, Receipts: retryWindow},
		},
		Watch: c.Watch, PlayerRate: c.PlayerRate, MaxConnections: c.MaxConnections, TLS: c.TLS,
	}
	for _, text := range c.Origins {
		origin, err := settings.ParseOrigin(text)
		if err != nil {
			return options, fmt.Errorf("Config.Origins has %q: %w", text, err)
		}
		options.Origins = append(options.Origins, origin)
	}
	if c.URL != "" {
		site, path, err := settings.SplitURL(c.URL)
		if err != nil {
			return options, fmt.Errorf("Config.URL: %w", err)
		}
		options.Host.URL = site + path
	}
	if c.Authenticate != nil {
		options.Authenticate = func(r *http.Request) (httpapi.Account, error) {
			caller, err := c.Authenticate(r)
			return httpapi.Account(caller), err
		}
	}
	options.Content, err = c.content()
	return options, err
}

// content says where new worlds and reloaded packs come from.
func (c *Config) content() (launch.Options, error) {
	if c.Packs == nil {
		return *launch.Unseal(c), nil
	}
	content := *launch.Unseal(c.Packs)
	if content.Sources == nil {
		return content, errors.New("Config.Packs must come from pack.Load or pack.ReadSave")
	}
	if c.World == nil {
		_, err := c.Packs.NewWorld() // so that its mistakes show now, as a pack.Problems
		return content, err
	}
	var text bytes.Buffer
	err := c.Packs.WriteSave(&text, *c.World)
	if err != nil {
		return content, fmt.Errorf("Config.World: %w", err)
	}
	content.World = "Config.World"
	content.Save, err = save.Parse(text.String())
	return content, err
}

// printsTo logs what scripts print, and drops what would flood the log.
func printsTo(log *slog.Logger) func(scripting.LogEntry) {
	limiter := rate.NewLimiter(50, 500)
	return func(entry scripting.LogEntry) {
		if limiter.Allow() {
			log.Info("print", "file", entry.File, "line", entry.Line, "text", entry.Text[:min(len(entry.Text), 4<<10)])
		}
	}
}
