package share

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A parcel is what a source holds: a pack, and perhaps the packs that were fetched for it.
type parcel struct {
	name    string // unless its manifest says otherwise
	commit  string
	files   archive.Files
	carried archive.Files // its folder of dependencies
	lock    archive.Files // its lock file alone, or nothing
}

// openParcel reads a source, at a commit if one is given. A path is taken from root.
func openParcel(ctx context.Context, a address, root, commit string) (*parcel, error) {
	p := &parcel{name: a.defaultName(root), lock: archive.Files{}}
	place := a.place
	if !a.isURL {
		place = loader.Absolute(onDisk(root, place))
	}
	if commit != "" {
		a.ref = commit
	}
	var err error
	switch {
	case !a.isURL && !exists(place):
		err = errors.New("there is no such file or folder")
	case a.kind == remoteGit || a.kind == localGit || commit != "":
		p.files, p.commit, err = fetchGit(ctx, place, a.ref)
	case a.kind == zipFile && !isRegular(place):
		err = errors.New("it is a pipe, socket or device, not a regular file")
	case a.kind == zipFile:
		p.files, p.name, err = loader.ReadZip(place)
	case strings.HasPrefix(loader.Absolute(root), strings.TrimSuffix(place, string(os.PathSeparator))+string(os.PathSeparator)):
		err = errors.New("the pack that is being changed lies inside this folder, so it would hold a copy of itself")
	default:
		p.files, err = readFolder(place, nil)
	}
	if err != nil {
		return nil, err
	}
	p.carried = p.files.Under(lockfile.Folder)
	if text, ok := p.files[lockfile.Name]; ok {
		p.lock[lockfile.Name] = text
	}
	maps.DeleteFunc(p.files, func(file string, _ []byte) bool { return isFetchState(file) })
	return p, nil
}

// isFetchState reports whether a path is a pack's lock file or lies in its folder of dependencies. Those are
// left behind when a pack is copied, since the pack that takes it pins all that it needs.
func isFetchState(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return strings.EqualFold(top, lockfile.Name) || strings.EqualFold(top, lockfile.Folder)
}

// unpack returns a pack that the parcel carries, or nil.
func (p *parcel) unpack(name string) (archive.Files, error) {
	files := p.carried.Under(name)
	if len(files) == 0 {
		return nil, nil
	}
	lock, problems := lockfile.Read(p.lock.FS(), lockfile.Name)
	if problems != nil {
		return nil, fmt.Errorf("its own lock file cannot be read: %v", problems[0])
	}
	pin, ok := lock[name]
	if !ok {
		return nil, nil
	}
	if err := pin.Verify(files); err != nil {
		return nil, fmt.Errorf("the pack %q inside it is not as its %s pins it: %w", name, lockfile.Name, err)
	}
	return files, nil
}

// readFolder follows only the symbolic links that stay inside, so that a pack cannot take other files along.
func readFolder(dir string, skip func(string) bool) (archive.Files, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return archive.ReadFolder(root.FS(), skip)
}

func isRegular(place string) bool {
	info, err := os.Stat(place)
	return err == nil && info.Mode().IsRegular()
}

// A family is a pack with the members that it has as a modpack, at any depth. The pack comes first.
type family []member

type member struct {
	*loader.Source
	within string // its folder, from that of the first
}

// readFamily returns the problems of the first pack. Those of members show when they are loaded.
func readFamily(fsys fs.FS, dir, name string) (family, diag.Problems) {
	const maxDepth = 16 // links may lead in a circle
	first, problems := loader.Read(fsys, dir, name)
	f := family{{first, "."}}
	for i := 0; i < len(f) && strings.Count(f[i].within, "/") < maxDepth; i++ {
		entries, _ := fs.ReadDir(f[i].FS, loader.MembersFolder) // most packs have no such folder
		for _, entry := range entries {
			inner := loader.MembersFolder + "/" + entry.Name()
			info, err := fs.Stat(f[i].FS, inner)
			if err != nil || !info.IsDir() || archive.IsLeftover(entry.Name()) {
				continue
			}
			sub, _ := fs.Sub(f[i].FS, inner) // the path is valid
			source, _ := loader.Read(sub, f[i].Path(inner), entry.Name())
			f = append(f, member{source, f[i].within + "/" + inner})
		}
	}
	return f, problems
}
