package pack

import (
	"fmt"
	"io/fs"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A WorldOption changes how [Packs.NewWorld] starts a world. The zero WorldOption does nothing.
type WorldOption struct {
	seed engine.Optional[uint64]
	file *worldFile
}

type worldFile struct {
	fsys fs.FS
	name string
}

// Seed replaces the seed of the starting world. Without it, every new world plays out alike.
func Seed(seed uint64) WorldOption { return WorldOption{seed: engine.Some(seed)} }

// WorldFile starts from a TOML file that is written like a pack's world.toml. For one on disk, use [os.DirFS].
func WorldFile(fsys fs.FS, name string) WorldOption { return WorldOption{file: &worldFile{fsys, name}} }

// NewWorld starts a world and runs the packs' "create" hooks. By default it is the world.toml of the last
// pack that has one, or else the default world if "base" is loaded, or else an empty one. A save holds no
// world.toml, so packs from [ReadSave] have none.
//
// If the world's file has mistakes or a hook fails, the error is a [Problems].
func (p *Packs) NewWorld(options ...WorldOption) (engine.WorldState, error) {
	var all WorldOption
	for _, option := range options {
		if option.file != nil {
			all.file = option.file
		}
		if _, given := option.seed.Get(); given {
			all.seed = option.seed
		}
	}
	if all.file != nil && all.file.fsys == nil {
		return engine.WorldState{}, fmt.Errorf("pack.WorldFile: the file system of %q is nil", all.file.name)
	}
	name, text, problems := p.readWorld(all.file)
	if problems.HasErrors() {
		return engine.WorldState{}, problemsOf(problems)
	}
	world, problems := p.set.ParseWorld(name, text, all.seed)
	if problems.HasErrors() {
		return engine.WorldState{}, problemsOf(problems)
	}
	return world, nil
}

func (p *Packs) readWorld(file *worldFile) (name, text string, problems diag.Problems) {
	if file == nil {
		return launch.StartingWorld(p.set)
	}
	folder := loader.Source{FS: file.fsys}
	text, problems = folder.ReadText(file.name)
	return file.name, text, problems
}
