package launch

import (
	"math/rand/v2"
	"slices"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// FindPacks reads the packs that the options name, as their files are now, and builds nothing.
func FindPacks(options Options) ([]*loader.Source, diag.Problems, error) {
	if options.Refs != nil {
		options.Sources = nil
	}
	o := opener{Options: options}
	if err := o.readWorld(); err != nil {
		return nil, nil, err
	}
	sources, err := o.findPacks()
	return sources, o.problems, err
}

func (o *Options) seed() engine.Optional[uint64] {
	if o.SecretSeed {
		return engine.Some(rand.Uint64())
	}
	return o.Seed
}

// WithSecretSeed gives a built-in game a random seed, unless a seed or a world is named. Anybody can read
// its world file, and could work out its deals and rolls from the seed there. That goes for any packs that
// start in a built-in world, such as the block game with mods.
func (o Options) WithSecretSeed() Options {
	if _, given := o.Seed.Get(); given || o.World != "" {
		return o
	}
	isGame := o.Game != "" || slices.ContainsFunc(o.Refs, func(ref loader.Ref) bool { return ref.BuiltIn && ref.Name != content.Name })
	o.SecretSeed = o.SecretSeed || isGame
	o.hideBuiltInSeed = true
	return o
}

// startsInBuiltInWorld reports whether [StartingWorld] is the block game's, or that of another built-in game.
func startsInBuiltInWorld(set *loader.Set) bool {
	for _, source := range slices.Backward(set.Sources) {
		if source.Has(loader.WorldFile) {
			return !source.OnDisk() && slices.Contains(games.Names(), source.Name)
		}
	}
	return slices.ContainsFunc(set.Sources, func(source *loader.Source) bool { return source.Name == content.Name })
}
