package share

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
)

// Bundle writes a zip of a pack and those that have loaded with it, but for the built-in ones, and returns the
// names of the packs in it. The zip has one folder, named after the pack. That is the pack as it would be
// had every dependency been added to it, so nothing but the loader's usual rules is needed to open it.
func Bundle(file string, root *loader.Source, loaded []*loader.Source) (names []string, err error) {
	all := archive.Files{}
	lock := lockfile.Lock{}
	for _, source := range loaded {
		if !source.OnDisk() {
			continue
		}
		names = append(names, source.Name)
		if source != root && travelsAsMember(source, loaded) {
			continue
		}
		files, err := filesOf(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Dir, err)
		}
		place := root.Name
		if source != root {
			place += "/" + lockfile.Folder + "/" + source.Name
			pin, _ := source.Pin()
			pin.Version = source.Version.String()
			lock[source.Name] = pin.Holding(files)
		}
		if !archive.IsPortable(source.Name) {
			return nil, fmt.Errorf("%s: the pack's name, %q, is not one for a folder; give it another in pack.toml", source.Dir, source.Name)
		}
		for name, data := range files {
			all[place+"/"+name] = data
		}
	}
	all[root.Name+"/"+lockfile.Name] = lock.Text()
	data, err := all.Zip()
	if err != nil {
		return nil, fmt.Errorf("cannot bundle %s: %w", root.Dir, err)
	}
	return names, writeFile(file, data)
}

// travelsAsMember reports whether a pack lies inside a loaded modpack, where it is sure to be found again.
func travelsAsMember(source *loader.Source, loaded []*loader.Source) bool {
	shelf := filepath.Dir(loader.Absolute(source.Dir))
	isModpack := func(other *loader.Source) bool {
		return other.OnDisk() && loader.Absolute(other.Path(loader.MembersFolder)) == shelf
	}
	looksThere := func(other *loader.Source) bool {
		isSibling := other.OnDisk() && filepath.Dir(loader.Absolute(other.Dir)) == shelf
		return (isModpack(other) || isSibling) && slices.Contains(other.Needs(), source.Name)
	}
	return slices.ContainsFunc(loaded, isModpack) && slices.ContainsFunc(loaded, looksThere)
}

// filesOf leaves the zips out of a pack that is the user's own, since earlier bundles may lie there.
func filesOf(source *loader.Source) (archive.Files, error) {
	if _, isPinned := source.Pin(); isPinned {
		return archive.ReadFolder(source.FS, nil)
	}
	skip := func(file string) bool { return isFetchState(file) || strings.EqualFold(path.Ext(file), ".zip") }
	if isFolder(source.Dir) {
		return readFolder(source.Dir, skip)
	}
	return archive.ReadFolder(source.FS, skip)
}
