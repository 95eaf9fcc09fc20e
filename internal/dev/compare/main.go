// Command compare measures sandboxctl beside Luanti, and against larger inputs of its own, and prints
// the ratios with their goals. Run it in a clone; docs/performance.md gives the method.
//
//	go run ./internal/dev/compare [-rounds N] [-luanti SERVER] [-only rates|start|growth]
//	go run ./internal/dev/compare write WORKLOAD SIZE DIR
//
// The second form only writes a workload. The exit status is 1 if a goal is missed, and 2 for an error.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/dev/workload"
)

var (
	rounds = flag.Int("rounds", 5, "how many times to measure everything; each figure is the median")
	only   = flag.String("only", "", `measure only the "rates" beside Luanti, the "start" of the built-in game, or the "growth"`)
	// Debian's /usr/games/minetestserver is a wrapper that brings in the system's configuration and log.
	server = flag.String("luanti", "/usr/lib/minetest/minetestserver", "Luanti's `server` program")
)

var errMissed = errors.New("a goal was missed")

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 4 && args[0] == "write":
		return write(args[1], args[2], args[3])
	case len(args) > 0:
		return errors.New(`the only arguments are "write WORKLOAD SIZE DIR"; -help lists the flags`)
	case *rounds < 1:
		return errors.New("-rounds must be at least 1")
	case !wanted("rates") && !wanted("start") && !wanted("growth"):
		return errors.New(`-only must be "rates", "start" or "growth"`)
	}
	if _, err := os.Stat(*server); err != nil && wanted("rates") {
		return fmt.Errorf("%w\nInstall Debian's minetest-server, name another with -luanti, or pass -only start or -only growth", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return compare(ctx)
}

func wanted(part string) bool { return *only == "" || *only == part }

func write(name, size, dir string) error {
	n, err := strconv.Atoi(size)
	if err != nil || n < 1 {
		return fmt.Errorf("the size is %q; it must be a whole number from 1", size)
	}
	requests, err := workload.Write(name, n, dir)
	if err == nil {
		fmt.Println(requests, "requests")
	}
	return err
}

func compare(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "sandboxctl-compare-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ours, err := build(ctx, dir)
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s; medians of %d rounds\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), *rounds)
	var steps []func() (*table, error)
	if wanted("rates") {
		steps = append(steps, func() (*table, error) { return compareRates(ctx, ours, luanti{*server, dir}, *rounds) })
	}
	if wanted("start") {
		steps = append(steps, func() (*table, error) { return compareStart(ctx, ours, *rounds) })
	}
	if wanted("growth") {
		steps = append(steps, func() (*table, error) { return compareGrowth(ctx, ours, *rounds) })
	}
	var verdict error
	for _, step := range steps {
		t, err := step()
		if err != nil {
			return err
		}
		t.print(os.Stdout)
		if !t.met() {
			verdict = errMissed
		}
	}
	return verdict
}
