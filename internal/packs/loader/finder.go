package loader

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// A Finder reads packs and what they depend on.
type Finder struct {
	BuiltIn map[string]fs.FS // by name
	Games   map[string]fs.FS // built in too, but a folder of that name comes first
	Paths   []string         // folders that hold packs, searched after those beside the dependent pack
}

// Find reads each pack, named by its folder or as a built-in one, and their dependencies at any depth.
// The error is for a pack or a search path that is no folder. A missing dependency is left to [Build].
func (f Finder) Find(refs []string) ([]*Source, diag.Problems, error) {
	for _, dir := range f.Paths {
		if err := checkFolder(dir, ""); err != nil {
			return nil, nil, err
		}
	}
	s := search{Finder: f, shelves: map[string]map[string]string{}}
	var folders []fs.FileInfo
	for i, ref := range refs {
		builtIn := f.BuiltIn[ref]
		if builtIn == nil && checkFolder(ref, "") != nil {
			builtIn = f.Games[ref]
		}
		if builtIn != nil {
			if !slices.Contains(refs[:i], ref) {
				s.add(Read(builtIn, ref, ref))
			}
			continue
		}
		if err := checkFolder(ref, suggest.Hint(ref, slices.Values(slices.Sorted(maps.Keys(f.BuiltIn))))); err != nil {
			return nil, nil, err
		}
		if info, _ := os.Stat(ref); !slices.ContainsFunc(folders, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			folders = append(folders, info)
			s.add(readDir(ref))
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

func readDir(dir string) (*Source, diag.Problems) {
	source, problems := Read(os.DirFS(dir), filepath.Clean(dir), folderName(dir))
	source.onDisk = true
	return source, problems
}

func folderName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Base(dir)
}

type search struct {
	Finder
	found    []*Source
	problems diag.Problems
	shelves  map[string]map[string]string // for each folder searched, where each pack in it lies
}

func (s *search) add(source *Source, problems diag.Problems) {
	s.found = append(s.found, source)
	s.problems = append(s.problems, problems...)
}

func (s *search) findDependency(of *Source, name string) {
	if slices.ContainsFunc(s.found, func(source *Source) bool { return source.Name == name }) {
		return
	}
	if builtIn := s.BuiltIn[name]; builtIn != nil {
		s.add(Read(builtIn, name, name))
		return
	}
	dirs := s.Paths
	if of.onDisk {
		dirs = slices.Concat([]string{filepath.Join(of.Dir, "..")}, dirs)
	}
	of.neighbours = slices.Sorted(maps.Keys(s.BuiltIn))
	for _, dir := range dirs {
		shelf := s.shelf(dir)
		if folder, ok := shelf[name]; ok {
			s.add(readDir(folder))
			return
		}
		of.neighbours = append(of.neighbours, slices.Sorted(maps.Keys(shelf))...)
	}
	if game := s.Games[name]; game != nil {
		s.add(Read(game, name, name))
	}
	of.neighbours = append(of.neighbours, slices.Sorted(maps.Keys(s.Games))...)
}

// shelf lists the packs in a folder by name. Of several with one name, the folder of that name wins,
// and otherwise the first. The folder itself comes last, if it is a pack.
func (s *search) shelf(dir string) map[string]string {
	if shelf, ok := s.shelves[dir]; ok {
		return shelf
	}
	shelf := map[string]string{}
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed holds no pack for us
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(folder); err != nil || !info.IsDir() || IsLeftover(entry.Name()) {
			continue
		}
		if name := nameOf(folder); shelf[name] == "" || name == entry.Name() {
			shelf[name] = folder
		}
	}
	if _, err := os.Stat(filepath.Join(dir, manifestFile)); err == nil && shelf[nameOf(dir)] == "" {
		shelf[nameOf(dir)] = dir
	}
	s.shelves[dir] = shelf
	return shelf
}

// nameOf reads no more of a pack than its name. Any fault in it is reported if the pack is loaded.
func nameOf(folder string) string {
	text, _ := textfile.ReadFile(os.DirFS(folder), manifestFile, tomltree.MaxBytes)
	source, _ := FromFiles(folderName(folder), map[string]string{manifestFile: text})
	return source.Name
}
