package share

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A target is the pack whose dependencies are being changed.
type target struct {
	dir         string
	before      family
	unreadFiles diag.Problems // of its own, other than the manifest
	lock        lockfile.Lock // as it was
	manifest    *document     // as it is to be
	lenient     bool          // it need not load afterwards
}

// openTarget keeps other commands off the pack until unlock is called.
func openTarget(dir string) (t *target, unlock func(), err error) {
	switch info, err := os.Stat(dir); {
	case err != nil:
		return nil, nil, diag.Problems{loader.FileProblem(dir, err)}
	case !info.IsDir():
		return nil, nil, fmt.Errorf("%s: is a file, but only a pack in a folder can be changed", dir)
	}
	t = &target{dir: dir}
	if info, err := os.Lstat(t.folderOf("")); err == nil && !info.IsDir() {
		return nil, nil, fmt.Errorf("%s: fetched packs go here, so it must be a folder, not a file or a link", t.folderOf(""))
	}
	unlock, err = atomicfile.Lock(t.lockPath())
	if err != nil {
		return nil, nil, err
	}
	if err := t.read(); err != nil {
		unlock()
		return nil, nil, err
	}
	return t, unlock, nil
}

func (t *target) lockPath() string     { return filepath.Join(t.dir, lockfile.Name) }
func (t *target) manifestPath() string { return filepath.Join(t.dir, loader.ManifestFile) }

func (t *target) read() error {
	var problems diag.Problems
	t.before, problems = readFamily(os.DirFS(t.dir), t.dir, filepath.Base(loader.Absolute(t.dir)))
	t.unreadFiles = errorsIn(problems)
	if slices.ContainsFunc(t.unreadFiles, func(p diag.Problem) bool { return p.Pos.File == t.manifestPath() }) {
		return t.unreadFiles
	}
	t.lock, problems = lockfile.Read(os.DirFS(t.dir), t.lockPath())
	if problems != nil {
		return problems
	}
	data, err := os.ReadFile(t.manifestPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	t.manifest = newDocument(data)
	return nil
}

// try loads the pack as it is going to be. Errors are a reason to refuse, unless no pack is new, or they are in the
// user's own files and were there before. Otherwise a pack that lacks two dependencies could be given neither.
func (t *target) try(chosen map[string]*choice) (tolerated diag.Problems, err error) {
	drafts := map[string]loader.Mount{loader.Absolute(t.dir): {FS: t.draft(lockOf(chosen)), Name: t.before[0].Name}}
	anyNew := false
	for name, c := range chosen {
		drafts[loader.Absolute(t.folderOf(name))] = loader.Mount{FS: c.fsys, Name: name}
		anyNew = anyNew || c.isNew
	}
	after, err := t.load(drafts)
	if err != nil || len(after) == 0 || t.lenient || !anyNew {
		return after, err
	}
	before, err := t.load(nil)
	if err != nil {
		return nil, err
	}
	for _, problem := range after {
		isSame := func(old diag.Problem) bool { return old.Pos.File == problem.Pos.File && gist(old) == gist(problem) }
		if strings.HasPrefix(problem.Pos.File, t.folderOf("")+string(filepath.Separator)) || !slices.ContainsFunc(before, isSame) {
			return nil, after
		}
	}
	return after, nil
}

// gist leaves out a message's guess and advice, which change with the packs that are at hand.
func gist(problem diag.Problem) string {
	text, _, _ := strings.Cut(problem.Message, " (did you mean")
	text, _, _ = strings.Cut(text, "; ")
	return text
}

// load returns the errors of the pack, with its dependencies and its starting world.
func (t *target) load(drafts map[string]loader.Mount) (diag.Problems, error) {
	finder := launch.NewFinder(nil)
	finder.Drafts = drafts
	sources, problems, err := finder.Find([]loader.Ref{{Name: t.dir}})
	if err != nil {
		return nil, err
	}
	_, found, err := launch.Open(launch.Options{Sources: sources})
	return errorsIn(append(problems, found...)), err
}

// draft returns the pack's folder with the new manifest, and a lock file.
func (t *target) draft(lock lockfile.Lock) fs.FS {
	top := archive.Files{loader.ManifestFile: t.manifest.bytes(), lockfile.Name: lock.Text()}
	return overlay{os.DirFS(t.dir), top.FS(), top.Paths()}
}

// An overlay is a folder in which some files at the top are another's.
type overlay struct {
	under, over fs.FS
	names       []string
}

func (o overlay) holder(name string) fs.FS {
	if slices.Contains(o.names, name) {
		return o.over
	}
	return o.under
}

func (o overlay) Open(name string) (fs.File, error) { return o.holder(name).Open(name) }

// Stat spares opening a pipe, which would block.
func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.holder(name), name) }

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.under, name)
	if err != nil || name != "." {
		return entries, err
	}
	added, err := fs.ReadDir(o.over, ".")
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(o.names, entry.Name()) })
	entries = append(entries, added...)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}
