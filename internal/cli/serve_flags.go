package cli

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/server"
)

type serveFlags struct {
	worldFlags
	storeFlags
	listen, advertise, certificate, key, logFormat string

	origins                 []string
	tickRate, playerRate    float64
	connections             int
	memory                  int64
	watch, acceptDivergence bool
	keep                    store.Retention
	lease, grace            time.Duration
	logLevel                slog.Level
}

func (f *serveFlags) register(command *cobra.Command) {
	f.worldFlags.register(command, "start the first world from the save in `FILE`, which is only read")
	f.storeFlags.register(command)
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", settings.Address, "listen on `HOST:PORT`")
	flags.Float64Var(&f.tickRate, "tick-rate", settings.TickRate, "run `N` ticks a second; 0 leaves them to the operator")
	flags.BoolVar(&f.watch, "watch", false, "reload the packs when one of their files is saved")
	flags.Func("keep", "keep at least this much `HISTORY`: a number of inputs, or a time such as 72h or 30d (default: all)", f.setKeep)
	flags.Float64Var(&f.playerRate, "player-rate", settings.PlayerRate, "let each player send `N` requests a second")
	flags.DurationVar(&f.grace, "grace", settings.Grace, "keep a player in the game for this `TIME` after their last tab or terminal is gone")
	flags.IntVar(&f.connections, "max-connections", settings.MaxConnections, "refuse connections past `N`")
	flags.Func("max-memory", "take at most `SIZE` of memory, such as 512MiB or 4GB (default: the machine's or its cgroup's)", f.setMemory)
	flags.Func("allow-origin", "let pages from `ORIGIN` call the server, or any for \"*\"; repeatable", f.addOrigin)
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the PEM certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM key of --tls-cert, in `FILE`")
	flags.Func("advertise", "the `URL` at which other servers reach this one (default: that of --listen)", func(text string) (err error) {
		f.advertise, err = settings.ParseSite(text)
		return err
	})
	flags.DurationVar(&f.lease, "lease", settings.Lease, "with PostgreSQL, let others take this server's worlds after this `TIME` of silence")
	flags.BoolVar(&f.acceptDivergence, "accept-divergence", false, "open a world even if its log does not replay to the recorded hash")
	flags.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "log from this `LEVEL` up: debug, info, warn or error")
	flags.StringVar(&f.logFormat, "log-format", "", "log in this `FORMAT`: text or json (default: text in a terminal)")
}

func (f *serveFlags) setKeep(text string) error {
	f.keep = store.Retention{}
	if inputs, err := strconv.ParseUint(text, 10, 63); err == nil {
		f.keep.Inputs = inputs
	} else if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		f.keep.Age = time.Duration(days) * 24 * time.Hour
	} else {
		f.keep.Age, _ = time.ParseDuration(text)
	}
	if f.keep.Inputs == 0 && f.keep.Age <= 0 {
		return errors.New("give a number of inputs, or a time such as 72h or 30d, above 0")
	}
	return nil
}

func (f *serveFlags) setMemory(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes > math.MaxInt64/2 {
		return errors.New("give a number of bytes, or a size such as 512MiB or 4GB")
	}
	f.memory = int64(bytes)
	return settings.CheckMemory("it", f.memory)
}

func (f *serveFlags) addOrigin(text string) error {
	origin, err := settings.ParseOrigin(text)
	f.origins = append(f.origins, origin)
	return err
}

// config returns what the flags alone decide.
func (f *serveFlags) config() (config server.Config, err error) {
	err = cmp.Or(
		settings.CheckTickRate("--tick-rate", f.tickRate),
		settings.CheckPlayerRate("--player-rate", f.playerRate),
		settings.CheckConnections("--max-connections", f.connections),
		settings.CheckGrace("--grace", f.grace),
		settings.CheckLease("--lease", f.lease),
	)
	switch {
	case err != nil:
		return config, err
	case f.logFormat != "" && f.logFormat != "text" && f.logFormat != "json":
		return config, fmt.Errorf("--log-format is %q; it must be text or json", f.logFormat)
	case (f.certificate == "") != (f.key == ""):
		return config, errors.New("--tls-cert and --tls-key go together")
	}
	config = server.Config{
		Store: f.location(), TokenFile: settings.TokenFile(f.folder()), Watch: f.watch, Origins: f.origins,
		TickRate: f.tickRate, ManualTicks: f.tickRate == 0, PlayerRate: f.playerRate, MaxConnections: f.connections,
		KeepInputs: f.keep.Inputs, KeepFor: f.keep.Age, AcceptDivergence: f.acceptDivergence, Lease: f.lease, Grace: f.grace,
		MaxMemory: cmp.Or(f.memory, memory.OfMachine()),
	}
	if f.certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return config, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
		}
		config.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	return config, nil
}

// ownURL returns the URL that reaches the server from its own machine.
func (f *serveFlags) ownURL(address *net.TCPAddr) (string, error) {
	name, _, _ := net.SplitHostPort(f.listen) // listening has checked it
	if address.IP.IsUnspecified() {
		name = "localhost"
		if store.IsPostgres(f.location()) && f.advertise == "" {
			return "", errors.New("--listen names no one address, so say with --advertise where other servers reach this one")
		}
	}
	own := url.URL{Scheme: "http", Host: net.JoinHostPort(name, strconv.Itoa(address.Port))}
	if f.certificate != "" {
		own.Scheme = "https"
	}
	return own.String(), nil
}
