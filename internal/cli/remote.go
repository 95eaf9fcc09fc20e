package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

// This file is what stats, show, run and play do with --server.

// readFlags name a world to read: a file, or a moment of one on a server.
type readFlags struct {
	worldFlags
	remote remoteFlags
	at     engine.Optional[uint64]
}

func (f *readFlags) register(command *cobra.Command) {
	f.worldFlags.register(command, "read the save in `FILE`")
	f.remote.register(command)
	seqFlag(command, &f.at, "at", "read a served world's state at `SEQ`")
}

func (a *app) readWorld(ctx context.Context, f *readFlags, args []string) (engine.WorldState, error) {
	if f.remote.server == "" {
		if _, given := f.at.Get(); given {
			return engine.WorldState{}, errors.New("--at needs --server; a save has no history")
		}
		return a.openForReading(&f.worldFlags, args)
	}
	if len(args) > 0 {
		f.World = args[0]
	}
	c, _, err := f.remote.connectInstead(ctx, &f.worldFlags)
	if err != nil {
		return engine.WorldState{}, err
	}
	state, err := downloadState(ctx, c, f.at)
	return state.World, err
}

func downloadState(ctx context.Context, c *client.Client, at engine.Optional[uint64]) (history.State, error) {
	p, err := remotePast(ctx, c, &history.Library{})
	if err != nil {
		return history.State{}, err
	}
	return p.stateAt(ctx, at.Or(p.latest))
}

func (a *app) runRemote(ctx context.Context, f *runFlags, batches []string) error {
	if _, err := totalSize(batches); err != nil {
		return err
	}
	c, me, err := f.remote.connectInstead(ctx, &f.worldFlags)
	switch {
	case err != nil:
		return err
	case f.profile:
		return errors.New("--profile does not go with --server; the page's Content tab and /metrics show a server's steps")
	case f.stats && !me.Operator:
		return errors.New("--stats needs the operator's token")
	}
	s, err := a.newRunSurveyor(f)
	if err != nil {
		return err
	}
	var first history.State
	if f.survey.isGiven() {
		first, err = downloadState(ctx, c, engine.Optional[uint64]{})
		if err == nil {
			err = s.resolve(first.World)
		}
		if err != nil {
			return err
		}
	}
	report := a.newReporter(f, client.BareRules())
	for _, name := range batches {
		if err := a.sendBatch(ctx, &client.Run{Client: c, Me: me, File: name}, report, len(batches) > 1); err != nil {
			return err
		}
	}
	report.summary.Tick, err = c.Tick(ctx)
	if err == nil {
		report.printSummary()
		if f.stats {
			err = surveyRemote(ctx, c, s, first.Seq)
		}
	}
	if err != nil {
		return fmt.Errorf("every request was acknowledged, but then: %w", err)
	}
	return report.verdict()
}

// surveyRemote prints the statistics of all that a served world has done since a seq.
func surveyRemote(ctx context.Context, c *client.Client, s *surveyor, since uint64) error {
	p, err := remotePast(ctx, c, &history.Library{})
	if err != nil {
		return err
	}
	if !s.IsOverTime() {
		since = p.latest
	}
	report, err := s.survey(ctx, p, since, p.latest)
	if err != nil {
		return err
	}
	return s.finish(report)
}

func (a *app) sendBatch(ctx context.Context, run *client.Run, report *reporter, nameFiles bool) error {
	input, stream := a.stdin, true
	if run.File == "-" {
		run.File = stdinName
	} else {
		file, err := os.Open(run.File)
		if err != nil {
			return diag.Problems{loader.FileProblem(run.File, err)}
		}
		defer file.Close()
		info, err := file.Stat()
		input = file
		stream = err != nil || !info.Mode().IsRegular()
	}
	line := 0
	report.file, run.Report = run.File, func(result engine.Result) {
		if nameFiles {
			result.Origin.File = run.File
		}
		if result.Origin.Line != line {
			report.endAlike()
		}
		line = result.Origin.Line
		report.add(result)
	}
	defer report.endAlike()
	return run.Send(ctx, input, stream, func() error {
		report.endAlike()
		return a.flush()
	})
}

func (a *app) playRemote(ctx context.Context, f *playFlags, file *console.File) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	c, me, err := f.remote.connectInstead(ctx, &f.worldFlags)
	if err != nil {
		return err
	}
	game := c.Sit(ctx, me, f.player)
	err = a.playGame(game, file, f.plain)
	if f.plain || !a.isInteractive() {
		return err
	}
	unheard := game.GetUp()
	if unheard != nil && err == nil {
		a.notef("The server has not heard that you quit, so it may keep you in the game a little longer: %v", unheard)
	}
	return err
}
