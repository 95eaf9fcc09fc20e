// Package loader turns folders of TOML and Lua into the engine's rules and starting worlds, and names
// every mistake in them with its file and line.
//
// A [Finder] reads the packs asked for and those that they depend on, each into a [Source].
// [Build] orders the sources, merges their definitions and returns a [Set]. [Set.ParseWorld] reads a
// starting world under its rules.
package loader

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// The files at the top of a pack.
const (
	manifestFile = "pack.toml"
	WorldFile    = "world.toml"
)

// A Source is the text of one pack's rules: all that a save must hold to bring them back.
type Source struct {
	Manifest
	Files map[string]string // UTF-8 with LF, or a sprite in base64, by slash-separated path within the pack

	// Where the pack lies, with its world and tests. A pack from a save has no FS.
	FS  fs.FS
	Dir string // as messages show it

	pin      lockfile.Pin
	fetched  bool           // it is pinned, or was found for a pack that is
	locks    []lockedFolder // those that speak for it
	adviceOn map[string]string

	onDisk     bool
	neighbours []string // the packs that were seen while looking for its dependencies
	advice     string   // see Finder
	unreadable bool     // a file or part of the manifest was left out, so it is unknown what the pack defines
	skipped    string   // see SkipScript

	unreadSprites map[string]error
	unreadModules map[string]diag.Problem
}

// Read reads the pack at the root of fsys. Messages call its folder dir, and it is called name unless
// its manifest says otherwise.
func Read(fsys fs.FS, dir, name string) (*Source, diag.Problems) {
	r := reader{source: &Source{FS: fsys, Dir: dir, Files: map[string]string{}}}
	r.readRoot()
	r.problems = append(r.problems, r.source.parseManifest(name)...)
	return r.source, r.problems
}

// FromFiles returns the pack that a save holds.
func FromFiles(name string, files map[string]string) (*Source, diag.Problems) {
	s := &Source{Dir: name, Files: files}
	return s, s.parseManifest(name)
}

// SkipScript keeps [Build] from running one file in "scripts". It is still saved, and counts in the fingerprint.
func (s *Source) SkipScript(file string) { s.skipped = file }

// Path returns a file's path as messages show it.
func (s *Source) Path(file string) string { return filepath.Join(s.Dir, filepath.FromSlash(file)) }

// Has reports whether the pack's folder has the file, be it part of the rules or not.
func (s *Source) Has(file string) bool {
	if s.FS == nil {
		return false
	}
	_, err := fs.Stat(s.FS, file)
	return err == nil
}

// ReadText reads a file of the pack's folder, such as its world.
func (s *Source) ReadText(file string) (string, diag.Problems) {
	text, err := textfile.ReadFile(s.FS, file, tomltree.MaxBytes)
	if err != nil {
		return "", diag.Problems{FileProblem(s.Path(file), err)}
	}
	return text, nil
}

// filesIn returns the paths of the files under a folder in name order: by their first part, then the next.
func (s *Source) filesIn(folder string) []string {
	paths := slices.DeleteFunc(slices.Collect(maps.Keys(s.Files)), func(p string) bool { return !strings.HasPrefix(p, folder+"/") })
	slices.SortFunc(paths, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	return paths
}

// IsLua reports whether a file's name is that of a script.
func IsLua(file string) bool { return strings.EqualFold(path.Ext(file), ".lua") }

// FileProblem words an error from opening or decoding a file.
func FileProblem(file string, err error) diag.Problem {
	problem := diag.Problem{Pos: diag.Pos{File: file}, Message: err.Error()}
	if text, ok := errors.AsType[*textfile.Error](err); ok {
		problem.Pos.Line, problem.Message = text.Line, text.Message
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		problem.Message = system.Err.Error()
	}
	return problem
}
