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
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/server"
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

func (a *app) serve(f *serveFlags) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	config, err := f.config()
	if err != nil {
		return err
	}
	*launch.Unseal(&config), err = a.forReading(&f.worldFlags, nil)
	if err != nil {
		return err
	}
	listener, err := f.openListener(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	own, err := f.ownURL(listener.Addr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	config.URL = cmp.Or(f.advertise, own)
	config.Log = a.newLogger(f)
	tuneRuntime(config.MaxMemory)
	s, err := server.Open(ctx, config)
	if err != nil {
		return err
	}
	config.Log.Info("serving", "url", own, "store", store.Redacted(config.Store), "version", Version, "max_memory", config.MaxMemory)
	a.printLink(own, s.OperatorToken(), config.TokenFile)
	return runUntilSignal(ctx, stop, s, listener, config.Log)
}

// minThreads is how many goroutines may run at once, even on fewer cores. Go lets a busy one keep its thread for
// 10 ms, at each step of a quiet world's request, whereas the system soon runs a thread that has just woken.
const minThreads = 4

// tuneRuntime gives way to GOMAXPROCS, and to a lower GOMEMLIMIT.
func tuneRuntime(maxMemory int64) {
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), memory.HeapLimit(maxMemory)))
	if runtime.NumCPU() < minThreads && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(minThreads)
	}
}

// openListener blames the data folder if both it and the address are in use, since another address would not help.
func (f *serveFlags) openListener(ctx context.Context) (net.Listener, error) {
	listener, err := net.Listen("tcp", f.listen)
	if err == nil {
		return listener, nil
	}
	err = fmt.Errorf("%w; name another HOST:PORT with --listen", err)
	db, storeErr := store.Open(ctx, f.location(), store.Options{Exclusive: true})
	switch {
	case storeErr == nil:
		return nil, errors.Join(err, db.Close())
	case errors.Is(storeErr, store.ErrInUse):
		return nil, storeErr
	}
	return nil, err
}

func runUntilSignal(ctx context.Context, unhook func(), s *server.Server, listener net.Listener, log *slog.Logger) (err error) {
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	unhook() // a second signal ends the process at once, which loses nothing that was acknowledged
	log.Info("stopping")
	return errors.Join(err, s.Close())
}

// printLink shows the token only in a terminal, since any other output may be somebody's log.
func (a *app) printLink(url, token, tokenFile string) {
	switch _, isTerminal := terminalWidth(a.stdout); {
	case isTerminal:
		fmt.Fprintf(a.out, "Open %s\nThis link is the operator's. Invite players from the page, or with `sandboxctl token`.\n", a.style.Bold(link(url, token)))
	case os.Getenv(settings.TokenVariable) != "":
		fmt.Fprintf(a.out, "Open %s/ and give it the token in %s.\n", url, settings.TokenVariable)
	default:
		fmt.Fprintf(a.out, "Open %s/ and give it the token in %s.\n", url, a.style.Plain(tokenFile))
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
