package launch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// localContent is the pack that is loaded when none is named, if it exists.
const localContent = "content"

// packMarks are the files by which a folder is taken for a pack, since pack.toml is optional.
var packMarks = []string{"pack.toml", "items/*.toml", "recipes/*.toml", "mobs/*.toml", "effects/*.toml", "effects/*.lua", "scripts/*.lua"}

func looksLikePack(dir string) bool {
	return slices.ContainsFunc(packMarks, func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // fails only for a malformed pattern
		return len(found) > 0
	})
}

// NewFinder returns a finder that knows the built-in packs, and looks in some folders too.
func NewFinder(paths []string) loader.Finder {
	return loader.Finder{BuiltIn: map[string]fs.FS{content.Name: content.FS}, Games: games.Packs(), Paths: paths}
}

// PackAtHand returns the folder of the pack that the user is in, or else ./content, and whether there is either.
func PackAtHand() (string, bool) {
	if looksLikePack(".") {
		return ".", true
	}
	info, err := os.Stat(localContent)
	return localContent, err == nil && info.IsDir()
}

// defaultPack returns the pack to load when none is named and there is no save.
func (o *opener) defaultPack() (string, error) {
	switch info, err := os.Stat(localContent); {
	case err == nil && info.IsDir():
		return localContent, nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case o.PackHere && looksLikePack("."):
		return ".", nil
	case o.PackHere:
		o.warnIfInsidePack()
	}
	return content.Name, nil
}

// warnIfInsidePack keeps a verdict on the built-in pack from being taken for one on the user's.
func (o *opener) warnIfInsidePack() {
	for _, above := range []string{"..", "../..", "../../.."} {
		manifest := filepath.Join(above, loader.ManifestFile)
		if _, err := os.Stat(manifest); err == nil {
			o.problems.Warnf(diag.Pos{File: manifest}, "this pack is not loaded, but only %s; name its folder, %s, or go there", content.Name, above)
			return
		}
	}
}

// warnIfEdited compares a save's copy of a pack with the first folder at hand that holds a pack of
// that name. A save does not record where its packs came from, so that it is the same on every machine.
func (o *opener) warnIfEdited(saved *loader.Source) {
	dirs := []string{saved.Name, localContent, "."}
	for _, shelf := range slices.Concat([]string{filepath.Dir(o.World)}, o.PackPaths) {
		dirs = append(dirs, filepath.Join(shelf, saved.Name))
	}
	for _, dir := range dirs {
		absolute, err := filepath.Abs(dir)
		if err != nil || !looksLikePack(dir) {
			continue
		}
		if found, _ := loader.Read(os.DirFS(dir), dir, filepath.Base(absolute)); found.Name == saved.Name {
			if !maps.Equal(found.Files, saved.Files) {
				o.problems.Warnf(diag.Pos{File: o.World}, "its own copy of the pack %q is used, which differs from the folder %q; to use that, name the save's packs with --pack", saved.Name, dir)
			}
			return
		}
	}
}
