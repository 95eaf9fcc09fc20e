package share

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A resolver works out, in memory, every pack that a target needs from a source. A pin stays as it is
// unless its source has changed or it is to be renewed. A dependency that nothing supplies is left to the
// loader, which may find it built in or nearby.
type resolver struct {
	*target
	ctx     context.Context
	renew   func(name string) bool // whether to ask its source again
	repair  bool                   // files that differ from their pin are replaced, and are no error
	parcels map[string]*parcel     // by address and commit

	root     family
	provided map[string]bool // names that need no pin
	chosen   map[string]*choice
	queue    []*choice
	bytes    int64
}

// A choice is a pack that is going to be pinned.
type choice struct {
	name    string
	pin     lockfile.Pin
	files   archive.Files
	fsys    fs.FS
	family  family
	from    address
	carrier *choice // the pack whose source it came from, which is itself unless it was inside another
	isNew   bool    // it is what its source holds now, and not what the lock file had
	inPlace bool    // its folder has these files already
	askedBy string
}

// A need is a dependency of some member of a family.
type need struct {
	name   string
	member member
	family family
	of     *choice // nil for the target's
}

func (r *resolver) resolve(root family) error {
	r.root = root
	r.chosen = map[string]*choice{}
	r.provided = map[string]bool{content.Name: true}
	r.queue = []*choice{nil}
	r.provide(root)
	for i := 0; i < len(r.queue); i++ { // the queue grows on the way
		of := r.queue[i]
		packs := root
		if of != nil {
			packs = of.family
		}
		for _, m := range packs {
			for _, name := range m.Needs() {
				if err := r.meet(need{name, m, packs, of}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *resolver) provide(packs family) {
	for _, m := range packs {
		r.provided[m.Name] = r.provided[m.Name] || r.chosen[m.Name] == nil
	}
}

// meet chooses the pack for a need. The target's own [sources] come first, at any depth. A zip is meant to
// work without the network, so what it carries comes before its [sources]; for any other source it comes after.
func (r *resolver) meet(n need) error {
	if r.provided[n.name] {
		return nil
	}
	own := need{n.name, r.root[0], r.root, nil}
	if _, overridden := own.member.Origins[n.name]; overridden {
		n = own
	}
	from, written, found, refusal := r.sourceOf(n)
	if n.of != nil && (n.of.carrier.from.kind == zipFile || !found || refusal != nil) {
		c, err := r.fromCarrier(n)
		if c != nil || err != nil {
			return r.choose(n, c, err)
		}
	}
	pin, isPinned := r.lock[n.name]
	switch {
	case refusal != nil && r.chosen[n.name] == nil:
		return diag.Problems{{Pos: written.Pos, Message: fmt.Sprintf(`the source of %q is refused: %v; "sandboxctl add" that pack first`, n.name, refusal)}}
	case refusal == nil && found:
		c, err := r.fromSource(n, from, written.Address)
		return r.choose(n, c, err)
	case r.chosen[n.name] == nil && isPinned && pin.Source == "" && pin.Inside == "": // as in a bundle that was unzipped
		c, err := r.kept(n.name, func() (archive.Files, error) {
			return nil, fmt.Errorf("%s has no source for the pack %q; get the bundle again, or add the pack", r.lockPath(), n.name)
		})
		return r.choose(n, c, err)
	}
	return nil
}

// sourceOf returns the source that a member gives for a need, or else its modpack. A pack from a folder may
// also count on the folder beside it, as it does where it lies.
func (r *resolver) sourceOf(n need) (from address, written loader.Origin, found bool, err error) {
	var parent address // the target is a folder
	if n.of != nil {
		parent = n.of.carrier.from
	}
	m := n.member
	if _, ok := m.Origins[n.name]; !ok {
		m = n.family[0]
	}
	written, found = m.Origins[n.name]
	if beside := path.Join(parent.place, "..", n.name); !found && n.of != nil && parent.kind == folder && isFolder(onDisk(r.dir, beside)) {
		return address{place: beside}, loader.Origin{Address: beside}, true, nil
	}
	if !found {
		return from, written, false, nil
	}
	from, err = parseAddress(written.Address, r.dir, path.Join(parent.base(), m.within))
	if err != nil {
		return from, written, true, err
	}
	if pin := r.lock[n.name]; from.kind == folder && pin.Commit != "" && pin.Source == from.String() && !exists(onDisk(r.dir, from.place)) {
		from.kind = localGit // though it is gone
	}
	if n.of != nil || m.within != "." {
		written.Address = from.String()
	}
	return from, written, true, parent.mayName(from)
}

// choose takes the pack that was found for a need, unless another has been taken, with which it must then agree.
func (r *resolver) choose(n need, c *choice, err error) error {
	if err != nil {
		return err
	}
	if first := r.chosen[n.name]; first != nil {
		if first.pin.Hash == c.pin.Hash {
			return nil
		}
		return fmt.Errorf(`the sources of the pack %q clash: %s takes it from %s, but %s from %s; choose one by adding it with "sandboxctl add"`,
			n.name, first.askedBy, Origin(first.pin), n.member.Name, Origin(c.pin))
	}
	r.bytes += c.files.Size()
	switch twin := slices.IndexFunc(r.queue[1:], func(other *choice) bool { return archive.Fold(other.name) == archive.Fold(n.name) }); {
	case !archive.IsPortable(n.name):
		return fmt.Errorf("the pack %q cannot be fetched, since its name is not one for a folder", n.name)
	case twin >= 0:
		return fmt.Errorf("the names of the packs %q and %q differ only by case", r.queue[twin+1].name, n.name)
	case len(r.chosen) == MaxPacks || r.bytes > MaxTotalBytes:
		return fmt.Errorf("with %q there are more than %d dependencies or %d MiB of them, which is the limit", n.name, MaxPacks, MaxTotalBytes>>20)
	}
	var problems diag.Problems
	c.name = n.name
	c.askedBy = n.member.Name
	c.carrier = cmp.Or(c.carrier, c)
	c.fsys = c.files.FS()
	c.family, problems = readFamily(c.fsys, r.folderOf(n.name), n.name)
	switch own := c.family[0]; {
	case problems.HasErrors() && c.isNew:
		return errorsIn(problems)
	case own.Name != n.name:
		return fmt.Errorf("%s: %s needs the pack %q from there, but that pack is called %q", Origin(c.pin), n.member.Name, n.name, own.Name)
	case len(own.Files) == 0 && !own.Has(loader.WorldFile):
		return fmt.Errorf("%s: %w", Origin(c.pin), errNoPack)
	}
	c.pin.Version = c.family[0].Version.String()
	r.chosen[n.name] = c
	r.queue = append(r.queue, c)
	r.provide(c.family[1:])
	return nil
}

func (t *target) folderOf(name string) string { return filepath.Join(t.dir, lockfile.Folder, name) }
