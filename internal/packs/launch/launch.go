// Package launch decides which packs and which world a command or a server starts from, and opens them.
package launch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
	"github.com/sandboxctl/sandboxctl/scripting"
	"github.com/sandboxctl/sandboxctl/worlds"
)

// emptyWorld is where packs start that bring no world and do not load the built-in one.
const emptyWorld = "width = 64\nheight = 64\n"

// ErrOtherGame is the error for a save that does not hold the game asked for.
var ErrOtherGame = errors.New("the save is of another game")

// Options say what to open.
type Options struct {
	Packs        []string // folders or built-in names; see Open for what none means
	PackPaths    []string
	PackHere     bool   // with no Packs, save or ./content: the working directory is the pack, if it looks like one
	Game         string // a built-in game, which is loaded before Packs
	World        string // a starting world or a save
	IsSave       bool   // World must be a save, whatever it is called
	PackWorld    string // without World: a file of the first pack named that is the world, if the pack has it
	Seed         engine.Optional[uint64]
	Settings     []Setting // for a starting world; a save must have them already
	SecretSeed   bool      // each world that starts gets a random seed, in place of Seed
	PurgeUnknown bool      // drop from a save what the packs do not define
	NoConsole    bool      // the caller reads neither the console nor the profile, so the console may be left out
	Log          func(scripting.LogEntry)
	Gate         scripting.Gate
	Coverage     *scripting.Coverage

	// A Go program gives these in place of Packs and Game.
	Refs    []loader.Ref
	Sources []*loader.Source // packs that have been read already, from Refs or from a save
	Save    *save.Save       // one that has been read already; World is then only its name

	hideBuiltInSeed bool // see WithSecretSeed
}

// A Game is a world with the packs that it runs under.
type Game struct {
	Packs  *loader.Set
	Named  []*loader.Source  // those asked for, in that order: no dependencies, and none from a save
	World  engine.WorldState // usable only if Open found no errors
	Purged engine.Unknown    // what PurgeUnknown dropped
}

// Open loads packs and a world. With no packs named they are a save's own, or else ./content if it
// exists, or else the built-in one. With no world named it is that of the last pack that has one, or
// else the default world if the built-in pack is loaded, or else an empty one.
//
// Problems are the mistakes and warnings in content. The error is for input that cannot be read at all.
func Open(options Options) (*Game, diag.Problems, error) {
	o := opener{Options: options}
	if err := o.readWorld(); err != nil {
		return nil, nil, err
	}
	sources, err := o.findPacks()
	if err != nil {
		return nil, nil, err
	}
	o.skipUnusedConsole(sources)
	set, problems := loader.BuildWith(sources, scripting.Options{Log: o.Log, Gate: o.Gate, Coverage: o.Coverage})
	o.add(problems)
	s := &Game{Packs: set, Named: o.named}
	if o.saved == nil {
		s.World = o.startWorld(set)
	} else if set.Rules != nil {
		s.World, err = o.resume(set)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", o.World, err)
		}
		s.Purged = o.purged
	}
	o.problems.Sort()
	return s, o.problems, nil
}

// Save writes the world with the source of its packs.
func (g *Game) Save(w io.Writer) error { return save.Write(w, save.PacksOf(g.Packs), g.World) }

type opener struct {
	Options
	worldText string
	saved     *save.Save
	named     []*loader.Source
	purged    engine.Unknown
	problems  diag.Problems
}

func (o *opener) add(problems diag.Problems) { o.problems = append(o.problems, problems...) }

func (o *opener) readWorld() error {
	o.saved = o.Save
	if o.World == "" || o.saved != nil {
		return nil
	}
	limit := int64(save.MaxBytes)
	extension := strings.ToLower(filepath.Ext(o.World))
	if info, err := os.Stat(o.World); err == nil && info.Mode()&fs.ModeDevice != 0 {
		limit = 1 << 26 // a device may never end
	} else if extension == ".toml" && !o.IsSave {
		limit = tomltree.MaxBytes
	}
	text, err := textfile.ReadPath(o.World, limit)
	if err != nil {
		return diag.Problems{loader.FileProblem(o.World, err)}
	}
	// No TOML file starts with a brace.
	o.worldText = text
	if o.IsSave || extension == ".json" || strings.HasPrefix(strings.TrimSpace(text), "{") {
		o.saved, err = save.Parse(text)
		if err != nil {
			return fmt.Errorf("%s: %w", o.World, err)
		}
	}
	return nil
}

func (o *opener) findPacks() ([]*loader.Source, error) {
	if o.Sources != nil {
		return o.Sources, nil
	}
	finder := NewFinder(o.PackPaths)
	if o.Refs != nil {
		finder.Advice = "give it to pack.Load, or the folder that holds it to pack.SearchPath"
		sources, problems, err := finder.Find(o.Refs)
		o.add(problems)
		return sources, err
	}
	names := o.Packs
	if o.Game != "" {
		if err := o.checkGame(games.All()); err != nil {
			return nil, err
		}
		finder.BuiltIn[o.Game] = finder.Games[o.Game]
		names = slices.Concat([]string{o.Game}, names)
	}
	if len(o.Packs) == 0 && o.saved != nil {
		sources, problems := save.Sources(o.saved.Packs)
		o.add(problems)
		for _, source := range sources {
			o.warnIfEdited(source)
		}
		return sources, nil
	}
	if len(names) == 0 {
		name, err := o.defaultPack()
		if err != nil {
			return nil, err
		}
		names = []string{name}
	}
	var refs []loader.Ref
	for _, name := range names {
		refs = append(refs, finder.Resolve(name))
	}
	sources, problems, err := finder.Find(refs)
	o.add(problems)
	for _, source := range sources {
		if slices.ContainsFunc(names, func(name string) bool { return filepath.Clean(name) == source.Dir }) {
			o.named = append(o.named, source)
		}
	}
	return sources, err
}

// checkGame refuses a game that is not built in, or is not the one that the save holds.
func (o *opener) checkGame(games map[string]fs.FS) error {
	if games[o.Game] == nil {
		return fmt.Errorf("unknown game %q%s", o.Game, suggest.Choices(o.Game, slices.Sorted(maps.Keys(games))))
	}
	if o.saved != nil && !slices.ContainsFunc(o.saved.Packs, func(p save.Pack) bool { return p.Name == o.Game }) {
		return fmt.Errorf("%s: %w: it holds %s, not %s", o.World, ErrOtherGame, o.saved.Packs[0].Name, o.Game)
	}
	return nil
}

func (o *opener) startWorld(set *loader.Set) engine.WorldState {
	name, text := o.World, o.worldText
	if name == "" {
		var problems diag.Problems
		name, text, problems = o.packWorld(set)
		if len(problems) > 0 {
			o.add(problems)
			return engine.WorldState{}
		}
	}
	if o.hideBuiltInSeed && startsInBuiltInWorld(set) {
		o.SecretSeed = true
	}
	world, problems := set.ParseWorldWith(name, text, o.seed(), o.settingsIn(set.Rules))
	o.add(problems)
	return world
}

func (o *opener) packWorld(set *loader.Set) (name, text string, problems diag.Problems) {
	if o.PackWorld == "" || !o.named[0].Has(o.PackWorld) {
		return StartingWorld(set)
	}
	text, problems = o.named[0].ReadText(o.PackWorld)
	return o.named[0].Path(o.PackWorld), text, problems
}

// StartingWorld returns the name and the text of the world that some packs start in unless told otherwise.
func StartingWorld(set *loader.Set) (name, text string, problems diag.Problems) {
	for _, source := range slices.Backward(set.Sources) {
		if source.Has(loader.WorldFile) {
			text, problems = source.ReadText(loader.WorldFile)
			return source.Path(loader.WorldFile), text, problems
		}
	}
	if slices.ContainsFunc(set.Sources, func(source *loader.Source) bool { return source.Name == content.Name }) {
		return "the built-in worlds/default.toml", worlds.Default, nil
	}
	return "the empty world", emptyWorld, nil
}
