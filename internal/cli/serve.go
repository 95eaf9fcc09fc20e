package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
	"github.com/sandboxctl/sandboxctl/scripting"
)

const (
	tokenVariable   = "SANDBOXCTL_TOKEN"
	tokenFile       = "operator.token" // in the data folder
	shutdownTimeout = time.Minute
)

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Host worlds over HTTP and WebSocket, with a web page",
		Long: `Host worlds for players. The first start creates the world "main" from --pack, --game and --world;
later ones resume what is stored, even after a crash. Nothing is acknowledged before it is on disk.

The operator's token is SANDBOXCTL_TOKEN, or else is made at the first start and kept in the data folder.`,
		Example: `  sandboxctl serve
  sandboxctl serve --pack mypack --watch
  sandboxctl serve --store postgres://db/sandbox --listen 10.0.0.5:7777`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.serve(&f) },
	}
	f.register(command)
	return command
}

func (a *app) serve(f *serveFlags) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	options, err := f.options()
	if err != nil {
		return err
	}
	options.Content, err = a.forReading(&f.worldFlags, nil)
	if err != nil {
		return err
	}
	log := a.newLogger(f)
	db, err := store.Open(ctx, f.location(), store.Options{Exclusive: true, Create: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	warnings, err := db.Warnings(ctx)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		log.Warn(warning)
	}
	options.Operator, err = ensureOperatorToken(f.folder())
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", f.listen)
	if err != nil {
		return fmt.Errorf("%w; name another HOST:PORT with --listen", err)
	}
	defer listener.Close()
	own, err := f.ownURL(listener.Addr().(*net.TCPAddr), db.Shared())
	if err != nil {
		return err
	}
	options.Host.Store = db
	options.Host.Log = log
	options.Host.Library = &history.Library{Log: printsTo(log)}
	options.Host.URL = cmp.Or(f.advertise, own)
	s, err := httpapi.Start(ctx, options)
	if err != nil {
		return err
	}
	log.Info("serving", "url", own, "store", store.Redacted(f.location()), "version", Version)
	a.printLink(own, options.Operator, f.folder())
	return runUntilSignal(ctx, stop, s, listener, log)
}

func runUntilSignal(ctx context.Context, unhook func(), s *httpapi.Server, listener net.Listener, log *slog.Logger) (err error) {
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	unhook() // a second signal ends the process at once, which loses nothing that was acknowledged
	log.Info("stopping")
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	return errors.Join(err, s.Shutdown(ctx))
}

// printLink shows the token only in a terminal, since any other output may be somebody's log.
func (a *app) printLink(url, token, folder string) {
	switch _, isTerminal := terminalWidth(a.stdout); {
	case isTerminal:
		fmt.Fprintf(a.out, "Open %s\nThis link is the operator's. Invite players from the page, or with `sandboxctl token`.\n", a.style.Bold(link(url, token)))
	case os.Getenv(tokenVariable) != "":
		fmt.Fprintf(a.out, "Open %s/ and give it the token in %s.\n", url, tokenVariable)
	default:
		fmt.Fprintf(a.out, "Open %s/ and give it the token in %s.\n", url, a.style.Plain(filepath.Join(folder, tokenFile)))
	}
	_ = a.flush() // the server runs whether or not anybody reads this
}

func (a *app) newLogger(f *serveFlags) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.logLevel}
	if _, isTerminal := terminalWidth(a.stderr); f.logFormat == "text" || (isTerminal && f.logFormat == "") {
		return slog.New(slog.NewTextHandler(a.stderr, options))
	}
	return slog.New(slog.NewJSONHandler(a.stderr, options))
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

// readOperatorToken returns "" if there is none yet.
func readOperatorToken(folder string) (string, error) {
	if token := strings.TrimSpace(os.Getenv(tokenVariable)); token != "" {
		return token, nil
	}
	text, err := textfile.ReadPath(filepath.Join(folder, tokenFile), 4<<10)
	if errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return strings.TrimSpace(text), err
}

func ensureOperatorToken(folder string) (string, error) {
	token, err := readOperatorToken(folder)
	if token != "" || err != nil {
		return token, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	token = host.NewToken()
	return token, atomicfile.WriteSecret(filepath.Join(folder, tokenFile), token+"\n")
}
