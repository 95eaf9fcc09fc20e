package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/stats"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

const stdinName = "<stdin>"

type runFlags struct {
	worldFlags
	remote remoteFlags
	survey surveyFlags

	json, quiet, strict, force, stats, profile bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run BATCH...",
		Short: "Process batches of requests against a world",
		Long: `Process batches of requests, in order, and print what came of each.

A batch holds JSON objects: one a line, pretty-printed, or in an array. "-" is standard input.
A request that breaks a rule is rejected and the run goes on. A batch that cannot be read
stops the run with status 2, and the save is left as it was.

With --save, --pack and --purge-unknown need no batch.`,
		Example: `  sandboxctl run --stats day1.jsonl
  sandboxctl run --save world.json day1.jsonl      # the first time, starts a world
  sandboxctl run --save world.json day2.jsonl      # after that, resumes it
  echo '{"type": "join", "actor": "ada"}' | sandboxctl run --json --pack mypack -
  sandboxctl run --save world.json --pack mypack   # moves the save to other packs
  sandboxctl run --save world.json --purge-unknown # drops what its packs no longer define`,
		Args: func(_ *cobra.Command, args []string) error {
			if changesSave := f.save != "" && (f.PurgeUnknown || len(f.Packs) > 0); len(args) == 0 && !changesSave {
				return errors.New(`name a batch to run, or "-" for standard input`)
			}
			return nil
		},
		ValidArgsFunction: completeFiles("jsonl", "json"),
		RunE: func(command *cobra.Command, args []string) error {
			f.stats = f.stats || f.survey.isGiven()
			if f.remote.server != "" {
				return a.runRemote(command.Context(), &f, args)
			}
			return a.run(&f, args)
		},
	}
	f.remote.register(command)
	f.register(command, "resume from `FILE` if it exists, and write the world to it at the end")
	flags := command.Flags()
	flags.BoolVar(&f.json, "json", false, "print one JSON object for each request")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print the summary alone")
	flags.BoolVar(&f.strict, "strict", false, "exit with status 1 if any request was rejected")
	flags.BoolVar(&f.force, "force", false, "let another --world or --game replace an existing --save")
	flags.BoolVar(&f.stats, "stats", false, "end with who holds what, as the stats command shows it; its flags here imply this")
	f.survey.register(command)
	flags.BoolVar(&f.profile, "profile", false, "end with the steps and memory that each pack's hooks spent, on standard error")
	flags.BoolVar(&f.PurgeUnknown, "purge-unknown", false, "first drop the items, mobs, effects, gauges and data that no loaded pack defines")
	return command
}

func (a *app) run(f *runFlags, batches []string) error {
	size, err := totalSize(batches)
	if err != nil {
		return err
	}
	if len(batches) == 0 && f.World == "" && isMissing(f.save) {
		return fmt.Errorf("%s: there is no such save to change; name a batch to start one", f.save)
	}
	if isAmong(f.save, batches...) {
		return fmt.Errorf("%s: is a batch of this run, and the save would replace it", f.save)
	}
	if isAmong(f.survey.chart, append(batches, f.save, f.World)...) || (f.save != "" && f.survey.chart == f.save) {
		return fmt.Errorf("%s: the chart would replace a file of this run", f.survey.chart)
	}
	surveyor, err := a.newRunSurveyor(f)
	if err != nil {
		return err
	}
	f.NoConsole = !f.profile
	s, release, err := a.openForWriting(&f.worldFlags, f.force)
	if err != nil {
		return err
	}
	defer release()
	if !s.Purged.IsEmpty() {
		a.notef("%s: dropped what no loaded pack defines: %s", cmp.Or(f.World, f.save), launch.DescribeUnknown(s.Purged))
	}
	if err := surveyor.resolve(s.World); err != nil {
		return err
	}

	r := &runner{app: a, world: s.World, report: a.newReporter(f, s.World.Rules()), survey: &surveyor.Survey, nameFiles: len(batches) > 1}
	if surveyor.IsOverTime() {
		r.world = r.world.Audited()
	}
	r.progress = a.startProgress(size, "request", (f.quiet || f.survey.csv) && f.survey.every == 0)
	r.catchUp()
	for i := 0; i < len(batches) && err == nil; i++ {
		err = r.runFile(batches[i])
	}
	r.progress.stop()
	// Results that could not be delivered must not be saved as if they had been.
	err = errors.Join(a.flush(), err)
	if err != nil {
		return err
	}
	s.World = r.world
	if f.save != "" {
		if err := writeSave(f.save, s); err != nil {
			return err
		}
	}
	r.report.noteEnd(s.World)
	r.report.printSummary()
	if f.stats {
		err = surveyor.finish(surveyor.End(s.World, 0))
	}
	if err == nil {
		err = r.report.verdict()
	}
	if f.profile {
		a.noteProfile(s.Packs, f.json)
	}
	return err
}

func (a *app) newRunSurveyor(f *runFlags) (*surveyor, error) {
	return a.newSurveyor(&f.survey, stats.Query{Radius: stats.DefaultRadius}, f.json)
}

func (a *app) noteProfile(packs *loader.Set, asJSON bool) {
	_ = a.flush() // the writer remembers an error, and Run reports it
	if asJSON {
		writeJSON(a.stderr, map[string]any{"profile": packs.Profile()})
	} else {
		fmt.Fprint(a.stderr, a.errStyle.Profile(packs.Profile()))
	}
}

func isMissing(file string) bool {
	_, err := os.Stat(file)
	return errors.Is(err, os.ErrNotExist)
}

// totalSize finds a missing batch before any work is done. The size is -1 if a batch is a stream.
func totalSize(batches []string) (total int64, err error) {
	streamed := false
	for _, name := range batches {
		if name == "-" {
			streamed = true
			continue
		}
		info, err := os.Stat(name)
		if err == nil {
			err = checkIsBatch(name, info)
		}
		if err != nil {
			return 0, diag.Problems{loader.FileProblem(name, err)}
		}
		total += info.Size()
		streamed = streamed || !info.Mode().IsRegular()
	}
	if streamed {
		return -1, nil
	}
	return total, nil
}

// A runner feeds batches to a world.
type runner struct {
	*app
	world     engine.WorldState
	report    *reporter
	survey    *stats.Survey
	progress  *progress
	receipts  batch.Receipts
	nameFiles bool
}

// catchUp handles the requests that waited in a save, if its new rules no longer pause it.
func (r *runner) catchUp() {
	for r.world.HasRequests() && !r.world.Paused() {
		var result engine.Result
		r.world, result = r.world.ProcessNextRequest()
		r.observe(&result)
		r.report.add(result)
	}
	r.report.endAlike()
}

// observe takes a result's audit, which a receipt must not keep alive.
func (r *runner) observe(result *engine.Result) {
	r.survey.Observe(result, 0)
	result.Audit = nil
}

func (r *runner) runFile(name string) error {
	input := r.stdin
	if name == "-" {
		name = stdinName
	} else {
		file, err := os.Open(name)
		if err != nil {
			return diag.Problems{loader.FileProblem(name, err)}
		}
		defer file.Close()
		input = file
	}
	var origin engine.Origin
	r.report.file = name
	if r.nameFiles {
		origin.File = name
	}
	if err := r.flush(); err != nil {
		return err
	}
	for chunk, err := range batch.ReadAhead(name, input, r.world.Rules()) {
		if err != nil {
			return err
		}
		r.progress.done.Add(int64(chunk.Bytes))
		for i := range chunk.Entries {
			entry := &chunk.Entries[i]
			origin.Line = entry.Line
			r.send(origin, entry)
			r.report.endAlike()
		}
		// The next chunk may be long in coming: a program at the other end of two pipes waits for these results.
		if err := r.out.Flush(); err != nil {
			return fmt.Errorf("%s: stopped reading: %w", name, err)
		}
	}
	return nil
}

// send submits an entry, or reports again what came of the first that had its request_id.
func (r *runner) send(origin engine.Origin, entry *batch.Entry) {
	receipt, isNew := r.receipts.Claim(entry.ID)
	if !isNew {
		for _, result := range receipt.Results {
			r.report.add(result)
		}
		return
	}
	report := func(result engine.Result) {
		r.observe(&result)
		r.report.add(result)
		if receipt != nil && result.Origin == origin { // a join also sets off what has waited for it
			receipt.Add(result)
		}
	}
	for range entry.Repeat {
		r.world = r.world.Submit(origin, entry.Request, report)
		r.progress.count()
	}
}
