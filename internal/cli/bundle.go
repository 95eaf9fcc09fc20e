package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/share"
)

func (a *app) bundleCommand() *cobra.Command {
	var output string
	var options launch.Options
	command := &cobra.Command{
		Use:   "bundle [PACK] --output FILE.zip",
		Short: "Pack a pack and its dependencies into one zip",
		Long: `Write a pack, with every dependency that is not built in, to a zip. The same files always give
the same bytes. The pack must load. The zip can be given to --pack, check, test and add.`,
		Example:           "  sandboxctl bundle mypack --output mypack.zip\n  sandboxctl play --pack mypack.zip",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(_ *cobra.Command, args []string) error {
			options.Packs = args
			return a.bundle(options, output)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&output, "output", "o", "", "write the bundle to `FILE`, whose name ends in .zip")
	flags.StringArrayVar(&options.PackPaths, "pack-path", nil, "also look for dependencies in `DIR`; repeatable")
	completeFlag(command, "output", completeFiles("zip"))
	completeFlag(command, "pack-path", completeFolders)
	return command
}

func (a *app) bundle(options launch.Options, output string) error {
	if !strings.EqualFold(filepath.Ext(output), ".zip") {
		return errors.New("name the bundle with --output FILE.zip")
	}
	if len(options.Packs) == 0 {
		dir, found := launch.PackAtHand()
		if !found {
			return errors.New("this folder is not a pack, and has no ./content; name the pack to bundle")
		}
		options.Packs = []string{dir}
	}
	game, err := a.open(options)
	if err != nil {
		return err
	}
	if len(game.Named) == 0 || !game.Named[0].OnDisk() {
		return fmt.Errorf("%s is built in, so it needs no bundle", options.Packs[0])
	}
	names, err := share.Bundle(output, game.Named[0], game.Packs.Sources)
	if err != nil {
		return err
	}
	fmt.Fprintln(a.out, a.style.Plain("wrote "+output+", which holds "+strings.Join(names, ", ")))
	return nil
}
