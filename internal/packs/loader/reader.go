package loader

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// ruleFolders are the folders that make up a pack's rules, with the extensions read in each.
var ruleFolders = map[string][]string{
	"items":      {".toml", ".lua"},
	"recipes":    {".toml", ".lua"},
	"mobs":       {".toml", ".lua"},
	"effects":    {".toml", ".lua"},
	statFolder:   {".toml", ".lua"},
	"scripts":    {".lua"},
	moduleFolder: {".lua"},
	dataFolder:   {".toml"},

	spriteFolder: {".png"},
}

// otherNames may stand at the top of a pack without being part of its rules.
var otherNames = []string{WorldFile, "tests"}

// A reader collects the files of one pack.
type reader struct {
	source   *Source
	problems diag.Problems
	visited  []fs.FileInfo // folders, since symbolic links may lead to one twice
}

func (r *reader) warnf(file, format string, args ...any) {
	r.problems.Warnf(diag.Pos{File: r.source.Path(file)}, format, args...)
}

func (r *reader) fail(problems ...diag.Problem) {
	r.problems = append(r.problems, problems...)
	r.source.unreadable = r.source.unreadable || len(problems) > 0
}

// list returns the names in a folder, without what editors and systems leave behind.
func (r *reader) list(folder string) (names []string) {
	entries, err := fs.ReadDir(r.source.FS, folder)
	if err != nil {
		r.fail(FileProblem(r.source.Path(folder), err))
	}
	for _, entry := range entries {
		if !IsLeftover(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (r *reader) readRoot() {
	known := slices.Concat(slices.Sorted(maps.Keys(ruleFolders)), otherNames, []string{manifestFile})
	for _, name := range r.list(".") {
		stem := strings.TrimSuffix(name, path.Ext(name))
		switch hint := suggest.Hint(name, slices.Values(known)); {
		case name == manifestFile:
			r.readFile(name)
		case name == statFolder && !r.isFolder(name):
		case ruleFolders[name] != nil:
			r.readFolder(name, ruleFolders[name])
		case slices.Contains(known, name), name == lockfile.Name, name == lockfile.Folder:
		case hint != "":
			r.warnf(name, "not read%s", hint)
		case stem == manifestFile || stem == WorldFile:
			r.warnf(name, "not read (did you mean %q?)", stem)
		case hasExtension(name, ".toml", ".lua"):
			r.warnf(name, "not read: content goes in a folder such as items/ or scripts/")
		}
	}
	if len(r.source.Files) == 0 && len(r.problems) == 0 && !slices.ContainsFunc(otherNames, r.source.Has) {
		r.warnf(".", "this folder has no %s and no file to read in a content folder such as items/, so the pack is empty", manifestFile)
	}
}

func (r *reader) isFolder(name string) bool {
	info, err := fs.Stat(r.source.FS, name)
	return err == nil && info.IsDir()
}

func (r *reader) readFolder(folder string, extensions []string) {
	if info, err := fs.Stat(r.source.FS, folder); err == nil {
		if slices.ContainsFunc(r.visited, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			r.warnf(folder, "not read: it is a link to a folder that has been read")
			return
		}
		r.visited = append(r.visited, info)
	}
	for _, name := range r.list(folder) {
		file := folder + "/" + name
		switch info, err := fs.Stat(r.source.FS, file); {
		case !utf8.ValidString(name):
			r.fail(diag.Problem{Pos: diag.Pos{File: r.source.Path(file)}, Message: "the name is not UTF-8; rename the file"})
		case err == nil && info.IsDir():
			r.readFolder(file, extensions)
		case hasExtension(name, extensions...) && strings.HasPrefix(file, spriteFolder+"/"):
			r.readSprite(file)
		case hasExtension(name, extensions...) && strings.HasPrefix(file, statFolder+"/") && !r.source.holdsStats(file):
			r.warnf(file, "not read: it defines no stat, as [luck] with base = 2 or a call of sandbox.stat would")
		case hasExtension(name, extensions...) && IsLua(name):
			r.readLua(file)
		case hasExtension(name, extensions...):
			r.readFile(file)
		case !isCompanion(name):
			r.warnf(file, "not read: only files that end in %s are read here", strings.Join(extensions, " or "))
		}
	}
}

func (r *reader) readFile(file string) {
	text, problems := r.source.ReadText(file)
	r.fail(problems...)
	if len(problems) == 0 {
		r.source.Files[file] = text
	}
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// IsLeftover reports whether a file name is one that editors, archivers or systems leave behind.
func IsLeftover(name string) bool { return archive.IsLeftover(name) }

// isCompanion reports whether a file is plainly notes or art, and not content under the wrong name.
func isCompanion(name string) bool {
	lower := strings.ToLower(name)
	if strings.Contains(lower, ".toml") || strings.Contains(lower, ".lua") {
		return false
	}
	return hasExtension(name, ".md", ".txt", ".png", ".jpg", ".svg") || strings.HasPrefix(lower, "readme") || strings.HasPrefix(lower, "license")
}
