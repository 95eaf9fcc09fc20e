package pack

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// An Option names a pack to load, or says how to load packs. The order of options does not matter.
// The zero Option does nothing.
type Option struct {
	apply func(*launch.Options) error
}

// Builtin names a pack that comes with sandboxctl: "base", which is the block game, or one of
// [github.com/sandboxctl/sandboxctl/games.Names].
func Builtin(name string) Option { return named(loader.Ref{Name: name, BuiltIn: true}) }

// Dir names the pack in a folder, or in a zip such as "sandboxctl bundle" writes. The packs that it depends on
// may lie beside it. Those that its pack.lock pins are checked against their hashes, and never fetched.
func Dir(path string) Option {
	if path == "" {
		return refused(errors.New("pack.Dir: the path is empty"))
	}
	return named(loader.Ref{Name: path})
}

// FS names the pack at the root of a file system; use [fs.Sub] for a folder of an [embed.FS]. Problems
// show name as the pack's folder, and the pack is called so unless its pack.toml says otherwise.
func FS(name string, fsys fs.FS) Option {
	switch {
	case name == "":
		return refused(errors.New("pack.FS: the name is empty"))
	case fsys == nil:
		return refused(fmt.Errorf("pack.FS: the file system of %q is nil", name))
	}
	return named(loader.Ref{Name: name, FS: fsys})
}

// SearchPath adds a folder of packs in which to look for dependencies, as --pack-path does.
func SearchPath(dir string) Option {
	return Option{func(o *launch.Options) error {
		o.PackPaths = append(o.PackPaths, dir)
		return nil
	}}
}

// Print hands each call of print in a script to a function; by default they are dropped. The function
// runs on the goroutine that is loading or playing, so worlds that run side by side call it concurrently.
func Print(to func(scripting.LogEntry)) Option {
	return Option{func(o *launch.Options) error {
		o.Log = to
		return nil
	}}
}

func named(ref loader.Ref) Option {
	return Option{func(o *launch.Options) error {
		o.Refs = append(o.Refs, ref)
		return nil
	}}
}

func refused(err error) Option { return Option{func(*launch.Options) error { return err }} }

func gather(options []Option) (all launch.Options, err error) {
	for _, option := range options {
		if option.apply != nil {
			err = errors.Join(err, option.apply(&all))
		}
	}
	return all, err
}
