package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/gdamore/tcell/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

// maxPlayFile is the longest string that a script can hold.
const maxPlayFile = 16 << 20

type playFlags struct {
	worldFlags
	remote       remoteFlags
	player       string
	plain, force bool
}

func (a *app) playCommand() *cobra.Command {
	var f playFlags
	command := &cobra.Command{
		Use:   "play [FILE]",
		Short: "Play a game in the terminal",
		Long: `Play the block game, a built-in game, or any pack that has a console. What FILE is depends on the
game: a level, say. "-" is standard input.

F1 shows the help, Ctrl+Z undoes a move and Ctrl+C quits. Piped, play reads lines and prints plain text.`,
		Example: `  sandboxctl play --save world.json
  sandboxctl play --game NAME
  sandboxctl play --server http://127.0.0.1:7777 --token TOKEN
  sandboxctl play --pack mygame level.txt`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return a.play(command.Context(), &f, args) },
	}
	f.register(command, "resume from `FILE` if it exists, and write the world to it when play ends")
	f.remote.register(command)
	flags := command.Flags()
	flags.StringVar(&f.player, "player", "", "play as `ID` (default \"player\", or a token's own); on a server, the operator then has only that player's rights")
	flags.BoolVar(&f.plain, "plain", false, "read lines and print plain text, even in a terminal")
	flags.BoolVar(&f.force, "force", false, "let FILE, or another --world or --game, replace the game in an existing --save")
	completeFlag(command, "player", cobra.NoFileCompletions)
	return command
}

func (a *app) play(ctx context.Context, f *playFlags, args []string) error {
	file, err := a.readPlayFile(args)
	if err != nil {
		return err
	}
	if f.remote.server != "" {
		return a.playRemote(ctx, f, file)
	}
	if f.Game != "" && a.isInteractive() && isMissing(f.save) {
		f.Options = f.WithSecretSeed()
	}
	if file != nil && isAmong(f.save, args...) {
		return fmt.Errorf("%s: is the game's file, and the save would replace it", f.save)
	}
	if file != nil && f.save != "" && !isMissing(f.save) && !f.force {
		return fmt.Errorf("%s: exists already; leave out %s to resume it, or add --force to play that file on it", f.save, file.Name)
	}
	s, release, err := a.openForWriting(&f.worldFlags, f.force)
	if err != nil {
		return err
	}
	defer release()
	game := terminal.NewLocal(&s.Packs.Console, s.World, cmp.Or(f.player, console.DefaultPlayer))
	err = a.playGame(game, file, f.plain)
	if _, refused := errors.AsType[diag.Problems](err); refused || f.save == "" {
		if err == nil && file == nil && a.isInteractive() {
			a.notef("This game was not saved. To keep the next one, add --save FILE.")
		}
		return err
	}
	s.World = game.World()
	if saveErr := writeSave(f.save, s); saveErr != nil {
		return errors.Join(err, saveErr)
	}
	if a.isInteractive() {
		a.notef("saved to %s", f.save)
	}
	return err
}

// playGame ends without an error on a signal, so that the game is saved.
func (a *app) playGame(game terminal.Game, file *console.File, plain bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if plain || !a.isInteractive() {
		return terminal.Plain(ctx, game, file, a.stdin, a.out)
	}
	defer a.holdNotes()()
	output, err := terminal.Terminal(ctx, game, file, openTerminal)
	if output != nil {
		terminal.PrintOutput(a.out, output)
	}
	return err
}

func openTerminal() (tcell.Screen, error) {
	display, err := tcell.NewScreen()
	if err != nil {
		return nil, err
	}
	return display, display.Init()
}

func (a *app) isInteractive() bool {
	stdin, isFile := a.stdin.(*os.File)
	_, shown := terminalWidth(a.stdout)
	return shown && isFile && term.IsTerminal(int(stdin.Fd())) && os.Getenv("TERM") != "dumb"
}

// holdNotes keeps what scripts print off a terminal that a game fills, until release is called.
func (a *app) holdNotes() (release func()) {
	if _, shown := terminalWidth(a.stderr); !shown {
		return func() {}
	}
	stderr := a.stderr
	held := &tailWriter{}
	a.stderr = held
	return func() {
		a.stderr = stderr
		fmt.Fprint(stderr, string(held.text))
	}
}

// A tailWriter keeps the last 64 KiB or so that it is given.
type tailWriter struct{ text []byte }

func (w *tailWriter) Write(p []byte) (int, error) {
	w.text = append(w.text, p...)
	if len(w.text) > 1<<17 {
		w.text = append([]byte("..."), w.text[len(w.text)-1<<16:]...)
	}
	return len(p), nil
}

func (a *app) readPlayFile(args []string) (file *console.File, err error) {
	if len(args) == 0 {
		return nil, nil
	}
	file = &console.File{Name: args[0]}
	if file.Name == "-" {
		file.Name = stdinName
		file.Text, err = textfile.ReadAll(a.stdin, maxPlayFile)
	} else {
		file.Text, err = textfile.ReadPath(file.Name, maxPlayFile)
	}
	switch info, statErr := os.Stat(file.Name); {
	case err != nil && slices.Contains(games.Names(), file.Name):
		err = fmt.Errorf("is no file; to play that game, use --game %s", file.Name)
	case err != nil && statErr == nil && info.IsDir():
		err = errors.New("is a folder; a pack goes after --pack")
	case err == nil && saveStart.MatchString(file.Text):
		err = errors.New("is a save; to resume it, use --save")
	}
	if err != nil {
		return nil, diag.Problems{loader.FileProblem(file.Name, err)}
	}
	return file, nil
}
