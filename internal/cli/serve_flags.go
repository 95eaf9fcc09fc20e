package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// retryWindow is how long a request_id is remembered, at least.
const retryWindow = 24 * time.Hour

type serveFlags struct {
	worldFlags
	storeFlags
	listen, advertise, certificate, key, logFormat string

	origins                 []string
	tickRate, playerRate    float64
	connections             int
	watch, acceptDivergence bool
	keep                    store.Retention
	lease                   time.Duration
	logLevel                slog.Level
}

func (f *serveFlags) register(command *cobra.Command) {
	f.worldFlags.register(command, "start the first world from the save in `FILE`, which is only read")
	f.storeFlags.register(command)
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:7777", "listen on `HOST:PORT`")
	flags.Float64Var(&f.tickRate, "tick-rate", 20, "run `N` ticks a second; 0 leaves them to the operator")
	flags.BoolVar(&f.watch, "watch", false, "reload the packs when one of their files is saved")
	flags.Func("keep", "keep at least this much `HISTORY`: a number of inputs, or a time such as 72h or 30d (default: all)", f.setKeep)
	flags.Float64Var(&f.playerRate, "player-rate", 100, "let each player send `N` requests a second")
	flags.IntVar(&f.connections, "max-connections", 10_000, "refuse connections past `N`")
	flags.Func("allow-origin", "let pages from `ORIGIN` call the server, or any for \"*\"; repeatable", f.addOrigin)
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the PEM certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM key of --tls-cert, in `FILE`")
	flags.Func("advertise", "the `URL` at which other servers reach this one (default: that of --listen)", func(text string) (err error) {
		f.advertise, err = parseSite(text)
		return err
	})
	flags.DurationVar(&f.lease, "lease", 5*time.Second, "with PostgreSQL, let others take this server's worlds after this `TIME` of silence")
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

func (f *serveFlags) addOrigin(text string) (err error) {
	if text != "*" {
		text, err = parseSite(text)
	}
	f.origins = append(f.origins, text)
	return err
}

func parseSite(text string) (string, error) {
	site, err := url.Parse(strings.TrimSuffix(text, "/"))
	if err != nil || site.Host == "" || (site.Scheme != "http" && site.Scheme != "https") || site.String() != site.Scheme+"://"+site.Host {
		return "", errors.New("give a scheme, a host and any port, as in https://example.org:8443")
	}
	return site.String(), nil
}

// options returns those that the flags alone decide.
func (f *serveFlags) options() (options httpapi.Options, err error) {
	switch {
	case f.tickRate != 0 && !(f.tickRate >= 0.001 && f.tickRate <= 1000):
		return options, fmt.Errorf("--tick-rate is %v; it must be 0, or from 0.001 to 1000", f.tickRate)
	case !(f.playerRate >= 1 && f.playerRate <= 1e6):
		return options, fmt.Errorf("--player-rate is %v; it must be from 1 to 1000000", f.playerRate)
	case f.connections < 1:
		return options, fmt.Errorf("--max-connections is %d; it must be at least 1", f.connections)
	case f.lease < 500*time.Millisecond:
		return options, fmt.Errorf("--lease is %v; it must be at least 500ms", f.lease)
	case f.logFormat != "" && f.logFormat != "text" && f.logFormat != "json":
		return options, fmt.Errorf("--log-format is %q; it must be text or json", f.logFormat)
	case (f.certificate == "") != (f.key == ""):
		return options, errors.New("--tls-cert and --tls-key go together")
	}
	f.keep.Receipts = retryWindow
	options = httpapi.Options{
		Host:  host.Options{TickRate: f.tickRate, Keep: f.keep, AcceptDivergence: f.acceptDivergence, Lease: f.lease},
		Watch: f.watch, Origins: f.origins, PlayerRate: f.playerRate, MaxConnections: f.connections,
	}
	if f.certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return options, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
		}
		options.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	return options, nil
}

// ownURL returns the URL that reaches the server from its own machine.
func (f *serveFlags) ownURL(address *net.TCPAddr, shared bool) (string, error) {
	name, _, _ := net.SplitHostPort(f.listen) // listening has checked it
	if address.IP.IsUnspecified() {
		name = "localhost"
		if shared && f.advertise == "" {
			return "", errors.New("--listen names no one address, so say with --advertise where other servers reach this one")
		}
	}
	own := url.URL{Scheme: "http", Host: net.JoinHostPort(name, strconv.Itoa(address.Port))}
	if f.certificate != "" {
		own.Scheme = "https"
	}
	return own.String(), nil
}
