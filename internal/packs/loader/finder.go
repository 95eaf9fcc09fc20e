package loader

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// MembersFolder is where a modpack keeps the packs that it is made of.
const MembersFolder = "packs"

// Members returns the packs in a modpack's own folder, each as the command line would name it.
func (s *Source) Members() (names []string) {
	manifests, _ := fs.Glob(s.FS, MembersFolder+"/*/"+manifestFile) // the pattern is valid
	for _, manifest := range manifests {
		folder := path.Dir(manifest)
		if s.onDisk {
			names = append(names, s.Path(folder))
		} else {
			names = append(names, path.Base(folder))
		}
	}
	return names
}

// A Finder reads packs and what they depend on.
type Finder struct {
	BuiltIn map[string]fs.FS // by name
	Games   map[string]fs.FS // and their packs: built in too, but a folder of that name comes first
	Paths   []string         // folders that hold packs, searched after those beside the dependent pack
	Advice  string           // how to supply a missing dependency, if not with the command line's flags

	// Drafts stand in for folders, by absolute path, so that a change can be tried before it is written.
	Drafts map[string]Mount
}

// A Ref names a pack to read. Unless it is built in or has an FS, its name is that of a folder or a zip.
type Ref struct {
	Name    string
	BuiltIn bool
	FS      fs.FS
}

// Resolve decides whether a name from the command line means a built-in pack or a folder.
func (f Finder) Resolve(name string) Ref {
	isGame := f.Games[name] != nil && checkFolder(name, "") != nil
	return Ref{Name: name, BuiltIn: isGame || f.BuiltIn[name] != nil}
}

// Find reads each pack, and their dependencies at any depth. The error is for a pack or a search path
// that is not there. A missing dependency is left to [Build].
func (f Finder) Find(refs []Ref) ([]*Source, diag.Problems, error) {
	for _, dir := range f.Paths {
		if err := checkFolder(dir, ""); err != nil {
			return nil, nil, err
		}
	}
	s := search{Finder: f, shelves: map[string]map[string]string{}, mounts: mounts{}}
	maps.Copy(s.mounts, f.Drafts)
	for _, ref := range refs {
		var err error
		switch {
		case ref.FS != nil:
			s.add(Read(ref.FS, ref.Name, filepath.Base(ref.Name)))
		case ref.BuiltIn:
			err = s.addBuiltIn(ref.Name)
		default:
			err = s.addFolder(ref.Name)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	for i := 0; i < len(s.found); i++ { // the list grows on the way
		for _, r := range s.found[i].depends {
			s.findDependency(s.found[i], r.name)
		}
	}
	return s.found, s.problems, nil
}

func checkFolder(dir, hint string) error {
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		return fmt.Errorf("%v%s", FileProblem(dir, err), hint)
	case !info.IsDir():
		return fmt.Errorf("%s: is a file, but packs are folders", dir)
	}
	return nil
}

type search struct {
	Finder
	found    []*Source
	problems diag.Problems
	shelves  map[string]map[string]string // for each folder searched, where each pack in it lies
	mounts   mounts
	locks    []lockedFolder

	// Those that have been named, since naming one twice loads it once.
	builtIns []string
	folders  []fs.FileInfo
	zipped   []string
}

func (s *search) addBuiltIn(name string) error {
	all := map[string]fs.FS{}
	maps.Copy(all, s.Games)
	maps.Copy(all, s.BuiltIn)
	if all[name] == nil {
		return fmt.Errorf("unknown built-in pack %q%s", name, suggest.Choices(name, slices.Sorted(maps.Keys(all))))
	}
	if !slices.Contains(s.builtIns, name) {
		s.builtIns = append(s.builtIns, name)
		s.add(Read(all[name], name, name))
	}
	return nil
}

func (s *search) addFolder(dir string) error {
	inZip, err := s.mounts.mountZip(dir)
	if err != nil {
		return err
	}
	if inZip {
		return s.addZipped(dir)
	}
	if err := checkFolder(dir, suggest.Hint(dir, slices.Values(slices.Sorted(maps.Keys(s.BuiltIn))))); err != nil {
		return err
	}
	info, _ := os.Stat(dir) // checkFolder has just seen it
	if !slices.ContainsFunc(s.folders, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		s.folders = append(s.folders, info)
		s.addDir(dir, nil)
	}
	return nil
}

func (s *search) addZipped(dir string) error {
	if !s.mounts.isFolder(dir) {
		return fmt.Errorf("%s: the zip has no such folder", dir)
	}
	if !slices.Contains(s.zipped, Absolute(dir)) {
		s.zipped = append(s.zipped, Absolute(dir))
		s.addDir(dir, nil)
	}
	return nil
}

// addDir reads the pack in a folder, for the pack that needs it if there is one.
func (s *search) addDir(dir string, of *Source) {
	folder := s.mounts.open(dir)
	source, problems := Read(folder.FS, filepath.Clean(dir), folder.Name)
	source.onDisk = true
	if of != nil && of.fetched { // what it needs was pinned along with that
		source.fetched = true
		source.locks = of.locks
	} else {
		s.readLocks(source)
	}
	s.add(source, problems)
}

func (s *search) add(source *Source, problems diag.Problems) {
	source.advice = s.Advice
	s.found = append(s.found, source)
	s.problems = append(s.problems, problems...)
}

func (s *search) findDependency(of *Source, name string) {
	if i := slices.IndexFunc(s.found, func(source *Source) bool { return source.Name == name }); i >= 0 {
		s.checkPinsAgree(of, s.found[i])
		return
	}
	if builtIn := s.BuiltIn[name]; builtIn != nil {
		s.add(Read(builtIn, name, name))
		return
	}
	if game := s.Games[name]; game != nil && slices.Contains(s.builtIns, of.Name) {
		s.builtIns = append(s.builtIns, name) // a built-in game keeps to its own packs, whatever the paths hold
		s.add(Read(game, name, name))
		return
	}
	if s.findPinned(of, name) {
		return
	}
	_, hasSource := of.Origins[name]
	if of.fetched {
		of.adviseOn(name, `no source for it has been fetched, so "sandboxctl add" that pack first`)
	} else if hasSource && of.onDisk {
		of.adviseOn(name, "it has a source, so run "+FetchCommand(of.Dir))
	}
	of.neighbours = slices.Sorted(maps.Keys(s.BuiltIn))
	for _, dir := range slices.Concat(of.nearby(), s.Paths) {
		shelf := s.shelf(dir)
		if folder, ok := shelf[name]; ok {
			s.addDir(folder, of)
			return
		}
		of.neighbours = append(of.neighbours, slices.Sorted(maps.Keys(shelf))...)
	}
	if game := s.Games[name]; game != nil && !hasSource { // a source means some other pack of that name
		s.add(Read(game, name, name))
	}
	of.neighbours = append(of.neighbours, slices.Sorted(maps.Keys(s.Games))...)
}

// nearby returns the folders around a pack in which its dependencies may lie. Beside a pinned pack, only what is pinned counts.
func (s *Source) nearby() []string {
	if !s.onDisk {
		return nil
	}
	if _, isPinned := s.Pin(); isPinned {
		return []string{filepath.Join(s.Dir, MembersFolder)}
	}
	return []string{filepath.Join(s.Dir, MembersFolder), filepath.Join(s.Dir, "..")}
}

// shelf lists the packs in a folder by name. Of several with one name, the folder of that name wins,
// and otherwise the first. The folder itself comes last, if it is a pack.
func (s *search) shelf(dir string) map[string]string {
	if shelf, ok := s.shelves[dir]; ok {
		return shelf
	}
	shelf := map[string]string{}
	here := s.mounts.open(dir)
	entries, _ := fs.ReadDir(here.FS, ".") // a folder that cannot be listed holds no pack for us
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if !s.mounts.isFolder(folder) || IsLeftover(entry.Name()) {
			continue
		}
		if name := nameOf(s.mounts.open(folder)); shelf[name] == "" || name == entry.Name() {
			shelf[name] = folder
		}
	}
	if _, err := fs.Stat(here.FS, manifestFile); err == nil && shelf[nameOf(here)] == "" {
		shelf[nameOf(here)] = dir
	}
	s.shelves[dir] = shelf
	return shelf
}

// nameOf reads no more of a pack than its name. Any fault in it is reported if the pack is loaded.
func nameOf(folder Mount) string {
	text, _ := textfile.ReadFile(folder.FS, manifestFile, tomltree.MaxBytes)
	source, _ := FromFiles(folder.Name, map[string]string{manifestFile: text})
	return source.Name
}
