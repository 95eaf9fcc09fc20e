package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// worldFlags are the flags that say which packs and which world a command opens.
type worldFlags struct {
	launch.Options
	save string
}

func (f *worldFlags) register(command *cobra.Command, saveUsage string) {
	f.registerPacks(command)
	flags := command.Flags()
	flags.StringVar(&f.World, "world", "", "start from this `FILE`: a starting world (.toml) or a save (.json)")
	flags.StringVar(&f.save, "save", "", saveUsage)
	flags.Func("seed", "replace a starting world's seed with `N`, any 64-bit integer, or \"random\"", f.setSeed)
	flags.Func("set", "give a starting world a setting, as `NAME=VALUE`; repeatable", f.addSetting)
	completeFlag(command, "set", cobra.NoFileCompletions)
	completeFlag(command, "world", completeFiles("toml", "json"))
	completeFlag(command, "save", completeFiles("json"))
	completeFlag(command, "seed", cobra.NoFileCompletions)
}

// reportFlags are those of a command that only reads, and reports as text or as JSON.
type reportFlags struct {
	worldFlags
	json bool
}

func (f *reportFlags) register(command *cobra.Command, saveUsage string) {
	f.worldFlags.register(command, saveUsage)
	command.Flags().BoolVar(&f.json, "json", false, "print one JSON object")
}

func (f *worldFlags) registerPacks(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.Packs, "pack", nil,
		"load the pack in `DIR`, or in a zip, and what it depends on; repeatable; \"base\" is built in\n(default: a save's own packs, else ./content, else base)")
	flags.StringArrayVar(&f.PackPaths, "pack-path", nil, "also look for dependencies in `DIR`; repeatable")
	flags.StringVar(&f.Game, "game", "", "load the built-in game `NAME` in place of base: "+strings.Join(games.Names(), ", "))
	completeFlag(command, "game", cobra.FixedCompletions(games.Names(), cobra.ShellCompDirectiveNoFileComp))
	completeFlag(command, "pack", completeFiles("zip"))
	completeFlag(command, "pack-path", completeFolders)
}

// checkNoContent is for a command that has been pointed at a served world.
func (f *worldFlags) checkNoContent() error {
	_, seeded := f.Seed.Get()
	if seeded || f.SecretSeed || f.save != "" || f.Game != "" || len(f.Packs)+len(f.PackPaths)+len(f.Settings) > 0 || f.PurgeUnknown {
		return errors.New("a served world has its own packs and state, so it does not go with --pack, --game, --seed, --set or --save")
	}
	return nil
}

func (f *worldFlags) addSetting(text string) error {
	setting, err := launch.ParseSetting(text)
	f.Settings = append(f.Settings, setting)
	return err
}

func (f *worldFlags) setSeed(text string) error {
	f.SecretSeed = text == "random"
	if f.SecretSeed {
		return nil
	}
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		signed, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return errors.New("a seed is a whole number that fits in 64 bits, or \"random\"")
		}
		seed = uint64(signed)
	}
	f.Seed = engine.Some(seed)
	return nil
}

// forReading returns what a command opens that never writes the save. A save that it names must exist.
func (a *app) forReading(f *worldFlags, args []string) (launch.Options, error) {
	options := f.Options
	if len(args) > 0 {
		if options.World != "" {
			return options, fmt.Errorf("both %s and %s name a world; give one", args[0], options.World)
		}
		options.World = args[0]
	}
	switch {
	case f.save == "":
	case options.World == "" || isAmong(f.save, options.World):
		options.World, options.IsSave = f.save, true
	default:
		a.notef("%s: warning: --save is not read, since the world is %s", f.save, options.World)
	}
	return options, nil
}

// openForWriting opens the world of a command that ends by replacing the save, and keeps other
// commands off that save until release is called. With force, the save may be of another world.
func (a *app) openForWriting(f *worldFlags, force bool) (s *launch.Game, release func(), err error) {
	release = func() {}
	if f.save != "" {
		release, err = atomicfile.Lock(f.save)
		if err != nil {
			return nil, nil, err
		}
	}
	s, err = a.resumeOrStart(f, force)
	if err != nil {
		release()
	}
	return s, release, err
}

func (a *app) resumeOrStart(f *worldFlags, force bool) (*launch.Game, error) {
	if _, err := os.Stat(f.save); err != nil {
		return a.open(f.Options)
	}
	if f.World != "" && !isAmong(f.save, f.World) {
		if !force {
			return nil, fmt.Errorf("%s: exists already; leave out --world to resume it, or add --force to replace it", f.save)
		}
		return a.open(f.Options)
	}
	options := f.Options
	options.World, options.IsSave = f.save, true
	s, err := a.open(options)
	switch {
	case !errors.Is(err, launch.ErrOtherGame) || f.World != "":
		return s, err
	case force:
		return a.open(f.Options)
	}
	return nil, fmt.Errorf("%w; leave out --game to resume it, or add --force to replace it", err)
}

// isAmong reports whether a file exists and is one of the others, under whatever name.
func isAmong(file string, others ...string) bool {
	info, err := os.Stat(file)
	return err == nil && slices.ContainsFunc(others, func(other string) bool {
		otherInfo, err := os.Stat(other)
		return err == nil && os.SameFile(info, otherInfo)
	})
}

// open opens a world to play or to read. Mistakes in its content are an error, and warnings are printed.
func (a *app) open(options launch.Options) (*launch.Game, error) {
	options.Log = a.logPrint
	s, problems, err := launch.Open(options)
	switch {
	case err != nil:
		return nil, err
	case problems.HasErrors():
		return nil, problems
	}
	a.noteProblems(problems)
	return s, nil
}

func (a *app) openForReading(flags *worldFlags, args []string) (engine.WorldState, error) {
	options, err := a.forReading(flags, args)
	if err != nil {
		return engine.WorldState{}, err
	}
	s, err := a.open(options)
	if err != nil {
		return engine.WorldState{}, err
	}
	return s.World, nil
}
