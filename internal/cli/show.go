package cli

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// How much of a map is shown as text: unasked, and at most.
const (
	textWidth    = 256
	textHeight   = 256
	maxTextCells = 4096 * 4096
)

type showFlags struct {
	readFlags
	json bool
	png  string
	area image.Rectangle // empty for the default
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	command := &cobra.Command{
		Use:   "show [WORLD]",
		Short: "Show the map with its entities, as text, JSON or a picture",
		Long: `Show the map with its players, its mobs and the items on the ground.

As text, a large map is cut to the part around the first player; --area chooses another.
JSON and pictures cover the whole map unless --area is given.`,
		Example: `  sandboxctl show
  sandboxctl show --save world.json --png map.png
  sandboxctl show world.json --area 0,8,40,12 --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFiles("json", "toml"),
		RunE:              func(command *cobra.Command, args []string) error { return a.show(command.Context(), &f, args) },
	}
	f.register(command)
	command.Flags().BoolVar(&f.json, "json", false, "print one JSON object")
	command.Flags().StringVar(&f.png, "png", "", "write a picture to `FILE`, or to standard output for \"-\"")
	command.Flags().Func("area", "show only the cells `X,Y,WIDTH,HEIGHT`", f.setArea)
	completeFlag(command, "png", completeFiles("png"))
	completeFlag(command, "area", cobra.NoFileCompletions)
	return command
}

func (f *showFlags) setArea(text string) (err error) {
	f.area, err = render.ParseArea(text)
	return err
}

func (a *app) show(ctx context.Context, f *showFlags, args []string) error {
	if f.json && f.png == "-" {
		return errors.New("--json and --png - both write to standard output; give one")
	}
	if isAmong(f.png, f.save, f.World) || isAmong(f.png, args...) {
		return fmt.Errorf("%s: the picture would replace the world that it shows", f.png)
	}
	world, err := a.readWorld(ctx, &f.readFlags, args)
	if err != nil {
		return err
	}
	area := render.Bounds(world)
	if !f.area.Empty() {
		area = area.Intersect(f.area)
		if area.Empty() {
			return fmt.Errorf("--area lies outside the map, which is %d by %d", world.Width(), world.Height())
		}
	}
	writePicture := func(w io.Writer) error { return png.Encode(w, render.Picture(world, area)) }
	if f.png == "-" {
		return writePicture(a.out)
	}
	if f.png != "" {
		if err := atomicfile.Write(f.png, writePicture); err != nil || !f.json {
			return err
		}
	}
	if f.json {
		render.MapJSON(a.out, world, area)
		return nil
	}
	return a.showText(world, area, !f.area.Empty())
}

func (a *app) showText(world engine.WorldState, area image.Rectangle, chosen bool) error {
	if !chosen {
		width, isTerminal := terminalWidth(a.stdout)
		if !isTerminal {
			width = textWidth
		}
		area = render.Window(world, width, textHeight)
	}
	if area.Dx()*area.Dy() > maxTextCells {
		return fmt.Errorf("--area covers more than %s cells, which is the limit for text; try --png", render.Number(maxTextCells))
	}
	fmt.Fprint(a.out, a.style.Map(world, area))
	if !chosen && area != render.Bounds(world) {
		a.notef("This is --area %d,%d,%d,%d of a larger map; --png shows all of it.", area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	}
	return nil
}
