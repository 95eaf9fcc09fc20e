// Package cli is the sandboxctl command line.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/version"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// Version is the release that this source is.
const Version = version.Program

// The exit statuses.
const (
	statusDone       = 0 // rule rejections included
	statusFound      = 1 // check or test found problems, or --strict met a rejection
	statusUnreadable = 2
)

// errFound ends a command with statusFound, once it has said what it found.
var errFound = errors.New("problems were found")

// An app is one run of the program.
type app struct {
	stdin    io.Reader
	stdout   io.Writer
	out      *bufio.Writer // to stdout; Run reports its write errors
	stderr   io.Writer
	style    render.Style // for stdout
	errStyle render.Style
	started  bool // the command line was understood
}

// Main is Run for a process that is the program.
func Main() int {
	// The ballast keeps the garbage collector from running every few megabytes while the world is
	// small. It counts as live heap, but is never touched, so it takes no memory itself.
	ballast := make([]byte, 32<<20)
	defer runtime.KeepAlive(ballast)
	return Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs the program and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{
		stdin: stdin, stdout: stdout, out: bufio.NewWriterSize(stdout, 1<<16), stderr: stderr,
		style: styleFor(stdout), errStyle: styleFor(stderr),
	}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // never nil, which cobra takes for os.Args
	command, err := root.ExecuteC()
	if flushErr := a.flush(); flushErr != nil {
		err = flushErr
	}
	switch problems, areProblems := errors.AsType[diag.Problems](err); {
	case err == nil:
		return statusDone
	case errors.Is(err, errFound):
		return statusFound
	case areProblems:
		writeProblems(stderr, a.errStyle, problems)
	case a.started:
		fmt.Fprintln(stderr, a.errStyle.Bad(err.Error()))
	default:
		a.explainUsage(command, err)
	}
	return statusUnreadable
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sandboxctl",
		Short: "Run game worlds whose content is TOML and Lua files",
		Long: `sandboxctl runs game worlds whose content is TOML and Lua files.

Exit status: 0 when done, rule rejections included; 1 when check, test, fuzz or backup found problems,
replay or diff a difference, or --strict a rejection; 2 for input that cannot be read.`,
		Example: `  sandboxctl example | sandboxctl run --save world.json -
  sandboxctl stats --save world.json
  sandboxctl show --save world.json --png map.png
  sandboxctl new mypack && sandboxctl test mypack
  sandboxctl play
  sandboxctl serve`,
		Version:       Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, args []string) error {
			err := refuseEmptyValues(command, args)
			a.started = err == nil
			return err
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.out)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(a.runCommand(), a.statsCommand(), a.showCommand(), a.checkCommand(), a.testCommand(), a.fuzzCommand(),
		a.playCommand(), a.newCommand(), a.requestsCommand(), a.exampleCommand(),
		a.serveCommand(), a.tokenCommand(), a.worldsCommand(), a.playersCommand(),
		a.logCommand(), a.replayCommand(), a.diffCommand(), a.moveCommand(), a.backupCommand())
	root.AddCommand(a.sharingCommands()...)
	tightenBuiltInCommands(root)
	return root
}

func (a *app) flush() error {
	if err := a.out.Flush(); err != nil {
		return fmt.Errorf("cannot write the output: %w", err)
	}
	return nil
}

// printJSON prints one of our own types on one line, with the keys of maps in order.
func (a *app) printJSON(value any) { writeJSON(a.out, value) }

func writeJSON(w io.Writer, value any) {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		panic(err) // each of those types is plain data
	}
	fmt.Fprintf(w, "%s\n", text)
}

// notef writes one line that is not a result, after the results so far.
func (a *app) notef(format string, args ...any) {
	_ = a.flush() // the writer remembers an error, and Run reports it
	fmt.Fprintln(a.stderr, a.errStyle.Plain(fmt.Sprintf(format, args...)))
}

// noteProblems is notef for problems.
func (a *app) noteProblems(problems diag.Problems) {
	_ = a.flush()
	writeProblems(a.stderr, a.errStyle, problems)
}

func (a *app) logPrint(entry scripting.LogEntry) {
	a.notef("%s:%d: %s", entry.File, entry.Line, entry.Text)
}

func writeProblems(w io.Writer, style render.Style, problems diag.Problems) {
	buffered := bufio.NewWriter(w)
	defer buffered.Flush()
	for _, problem := range problems {
		label := ""
		if problem.Warning {
			label = style.Warning("warning: ")
		}
		fmt.Fprintf(buffered, "%s %s%s\n", style.Bold(problem.Pos.String()+":"), label, style.Plain(problem.Message))
	}
}

func styleFor(w io.Writer) render.Style {
	_, isTerminal := terminalWidth(w)
	return render.Style{Color: isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// terminalWidth returns the columns of a terminal, 80 if it does not say, and whether w is one.
func terminalWidth(w io.Writer) (columns int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	columns, _, _ = term.GetSize(int(file.Fd()))
	if columns <= 0 {
		columns = 80
	}
	return columns, true
}
