package share

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
)

var errNoPack = errors.New("there is no pack at its top: no pack.toml, and no folder such as items/ or scripts/")

// fromSource returns the pack at an address, which the lock file is to give as written.
func (r *resolver) fromSource(n need, from address, written string) (*choice, error) {
	if first := r.chosen[n.name]; first != nil && first.pin.Source != "" && r.isSame(first.from, from) {
		return first, nil
	}
	pin := r.lock[n.name]
	if pinned, err := parseAddress(pin.Source, r.dir, "."); err == nil && pin.Source != "" && r.isSame(pinned, from) && !r.renew(n.name) {
		c, err := r.kept(n.name, func() (archive.Files, error) {
			p, err := r.open(from, pin.Commit)
			if err != nil {
				return nil, fmt.Errorf("cannot get the pack %q from %w", n.name, err)
			}
			return p.files, nil
		})
		if err != nil {
			return nil, err
		}
		c.from = from
		c.pin.Source = written
		return c, nil
	}
	p, err := r.open(from, "")
	if err != nil {
		return nil, fmt.Errorf("cannot get the pack %q, which %s needs, from %w", n.name, n.member.Name, err)
	}
	c := r.renewed(n.name, lockfile.Pin{Source: written, Commit: p.commit}, p.files)
	c.from = from
	return c, nil
}

func (r *resolver) isSame(a, b address) bool { return a.ref == b.ref && a.samePlace(b, r.dir) }

// fromCarrier returns the pack for a need from inside the source of the pack that has the need, or nil.
func (r *resolver) fromCarrier(n need) (c *choice, err error) {
	carrier := n.of.carrier
	unpack := func() (archive.Files, error) {
		commit := carrier.pin.Commit
		if carrier.isNew {
			commit = ""
		}
		p, err := r.open(carrier.from, commit)
		if err != nil {
			return nil, fmt.Errorf("cannot get the pack %q from %w", n.name, err)
		}
		files, err := p.unpack(n.name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", carrier.from, err)
		}
		return files, nil
	}
	switch pin, wasPinned := r.lock[n.name]; {
	case carrier.pin.Source == "":
		return nil, nil
	case !carrier.isNew && pin.Inside == carrier.name:
		c, err = r.kept(n.name, unpack)
	case carrier.isNew || wasPinned && r.chosen[n.name] == nil: // what used to supply it may be going
		var files archive.Files
		files, err = unpack()
		if files != nil {
			c = r.renewed(n.name, lockfile.Pin{Inside: carrier.name}, files)
		}
	}
	if c != nil {
		c.carrier = carrier
	}
	return c, err
}

// kept returns a pack exactly as it is pinned: from its folder, or else from get.
func (r *resolver) kept(name string, get func() (archive.Files, error)) (*choice, error) {
	pin := r.lock[name]
	if dir := r.folderOf(name); exists(dir) {
		files, err := readPinned(dir, pin)
		if err == nil {
			return &choice{pin: pin, files: files, inPlace: true}, nil
		}
		if !r.repair {
			return nil, fmt.Errorf("%v: the pack %q in %s is not as it is pinned here: %w; to undo that, run %s", pin.Pos, name, dir, err, loader.FetchCommand(r.dir))
		}
	}
	files, err := get()
	if err != nil {
		return nil, err
	}
	if err := pin.Verify(files); err != nil {
		return nil, fmt.Errorf(`%v: the pack %q from %s is not as it is pinned here: %w; to take it as it is now, run "sandboxctl update %s"`, pin.Pos, name, Origin(pin), err, name)
	}
	return &choice{pin: pin, files: files}, nil
}

func (r *resolver) renewed(name string, pin lockfile.Pin, files archive.Files) *choice {
	pin = pin.Holding(files)
	_, err := readPinned(r.folderOf(name), pin)
	return &choice{pin: pin, files: files, isNew: true, inPlace: err == nil}
}

func readPinned(dir string, pin lockfile.Pin) (archive.Files, error) {
	files, err := archive.ReadFolder(os.DirFS(dir), nil)
	if err != nil {
		return nil, err
	}
	return files, pin.Verify(files)
}

// open reads each source once. Its error starts with the address.
func (r *resolver) open(from address, commit string) (*parcel, error) {
	key := from.String() + " " + commit
	if p := r.parcels[key]; p != nil {
		return p, nil
	}
	p, err := openParcel(r.ctx, from, r.dir, commit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from, err)
	}
	r.parcels[key] = p
	return p, nil
}

// Origin says where a pinned pack came from.
func Origin(pin lockfile.Pin) string {
	switch {
	case pin.Inside != "":
		return "inside " + pin.Inside
	case pin.Commit != "":
		return fmt.Sprintf("%s at %.12s", pin.Source, pin.Commit)
	}
	return cmp.Or(pin.Source, "a bundle")
}
