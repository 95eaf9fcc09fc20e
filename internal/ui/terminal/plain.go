package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

const maxLineBytes = 1 << 20

// ErrFaults is the error, once play has ended, if the console made mistakes. Each has been shown.
var ErrFaults = errors.New("the game's console failed")

// arrows turns what a terminal sends for the arrow keys into their names.
var arrows = strings.NewReplacer("\x1b[A", " up ", "\x1b[B", " down ", "\x1b[C", " right ", "\x1b[D", " left ")

// A piped game reads lines and prints plain text.
type piped struct {
	player
	out     *bufio.Writer
	printed bool // anything at all
	quit    bool
}

// Plain plays until the input or the context ends, or the player quits. File may be nil.
func Plain(ctx context.Context, game Game, file *console.File, in io.Reader, out *bufio.Writer) error {
	p := &piped{out: out}
	p.player = player{game: game, piped: true, size: image.Pt(80, 24), say: p.print, notify: p.print}
	if err := p.handle(console.Input{Start: true, File: file}); err != nil {
		return err
	}
	if p.frame.Output != nil {
		PrintOutput(out, p.frame.Output)
		return nil
	}
	p.show()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for lines := readLines(ctx, in); !p.quit && !p.frame.Quit; p.show() {
		if err := out.Flush(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return p.end(nil)
		case next := <-lines:
			if next.err != nil {
				return p.end(next.err)
			}
			if err := p.takeLine(next.text); err != nil {
				return err
			}
		}
	}
	return p.end(nil)
}

func (p *piped) end(err error) error {
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case p.faults > 0:
		return ErrFaults
	}
	return nil
}

// PrintOutput prints a batch's outputs as a JSON array, one a line.
func PrintOutput(out io.Writer, output []engine.Value) {
	buffer := []byte{'['}
	for i, value := range output {
		if i > 0 {
			buffer = append(buffer, ',')
		}
		_, _ = out.Write(engine.AppendJSON(append(buffer, '\n'), value)) // the caller's writer remembers an error
		buffer = buffer[:0]
	}
	fmt.Fprintf(out, "%s%s]\n", buffer, strings.Repeat("\n", min(len(output), 1)))
}

type line struct {
	text string
	err  error
}

// readLines reads on another goroutine, so that a signal can end play while it waits. The last line has an error.
func readLines(ctx context.Context, in io.Reader) <-chan line {
	lines := make(chan line)
	go func() {
		scanner := bufio.NewScanner(textfile.NewReader(in))
		scanner.Buffer(nil, maxLineBytes)
		for number, next := 1, (line{}); next.err == nil; number++ {
			switch {
			case scanner.Scan():
				next.text = scanner.Text()
			case errors.Is(scanner.Err(), bufio.ErrTooLong):
				next.err = fmt.Errorf("<stdin>:%d: the line is longer than the limit of 1 MiB", number)
			case scanner.Err() != nil:
				next.err = fmt.Errorf("<stdin>: %w", scanner.Err())
			default:
				next.err = io.EOF
			}
			select {
			case lines <- next:
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

func (p *piped) takeLine(text string) error {
	if p.frame.Prompt != nil {
		return p.typed(text)
	}
	if rest, ok := strings.CutPrefix(text, ":"); ok && !p.frame.Binds(":") {
		return p.typed(rest)
	}
	if strings.HasPrefix(text, engine.CommandPrefix) && p.chatsWhenPiped() {
		return p.act(noCommand, console.Input{Chat: text})
	}
	for word := range strings.FieldsSeq(arrows.Replace(text)) {
		keys := strings.Split(word, "")
		if name := strings.ToLower(word); slices.Contains(loader.KeyNames, name) || (name == console.FocusKey && p.frame.Binds(name)) {
			keys = []string{name}
		}
		if i := slices.IndexFunc(keys, func(key string) bool { return !p.frame.Binds(key) && p.commandFor(key) == noCommand }); i >= 0 {
			p.print(screen.Plain(fmt.Sprintf("%.40q: the key %q does nothing here; ? lists the keys.", word, keys[i])))
			continue
		}
		for _, key := range keys {
			if err := p.act(p.commandFor(key), console.Input{Key: key}); err != nil || p.quit || p.frame.Quit {
				return err
			}
		}
	}
	return nil
}

// typed leaves every line to a console that prints only its replies, so that each line gets one.
func (p *piped) typed(text string) error {
	if p.frame.Prompt != nil && p.frame.Screen == nil {
		return p.act(noCommand, console.Input{Line: &text})
	}
	return p.act(typedCommands[strings.TrimSpace(text)], console.Input{Line: &text})
}

func (p *piped) act(c command, input console.Input) error {
	switch c {
	case helpCommand:
		p.print(p.helpText())
		return nil
	case undoCommand:
		return p.undo()
	case quitCommand:
		p.quit = true
		return nil
	}
	if err := p.handle(input); err != nil || p.frame.TickRate == 0 || p.frame.Quit {
		return err
	}
	for range int(math.Ceil(p.frame.TickRate / 2)) {
		p.game.Tick()
	}
	return p.handle(console.Input{})
}

func (p *piped) print(text screen.Text) {
	fmt.Fprintln(p.out, text.String())
	p.printed = true
}

// show prints the screen, if there is one, without its logs: what was said has been printed.
func (p *piped) show() {
	n := withoutLogs(p.frame.Screen)
	if n == nil || p.quit {
		return
	}
	if p.printed {
		fmt.Fprintln(p.out)
	}
	p.print(screen.Plain(screen.Draw(n, nil, image.Pt(p.size.X, screen.Height(n, p.size.X))).String()))
}

func withoutLogs(n *screen.Node) *screen.Node {
	if n == nil || n.Kind == screen.Log {
		return nil
	}
	copied := *n
	copied.Children = nil
	for _, child := range n.Children {
		if kept := withoutLogs(child); kept != nil {
			copied.Children = append(copied.Children, kept)
		}
	}
	return &copied
}
