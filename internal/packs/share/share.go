// Package share fetches the packs that a pack depends on, pins them in its lock file, and bundles it with them.
//
// [Add], [Update], [Remove] and [Fetch] all work alike. They edit the manifest in memory, resolve what it
// then needs, load the result, and only then write, in a way that is undone if any step fails.
// Nothing else in the program runs git or follows a source.
package share

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// Limits on all that is fetched for one pack. Package archive has those on each.
const (
	MaxPacks      = 256
	MaxTotalBytes = 512 << 20
)

// A Report says what a command did.
type Report struct {
	Before, After lockfile.Lock
	Written       []string      // the packs whose folders were written
	Kept          []string      // where the folders of replaced packs now are, if they had been edited
	Named         string        // the pack that was added or removed
	Problems      diag.Problems // errors that the pack has now, but that were no reason to refuse
}

// Add makes the pack at a source a dependency of the pack in dir. A path is taken from the working directory.
// Adding a dependency again takes it as its source has it now, perhaps at another ref.
func Add(ctx context.Context, dir, source string) (Report, error) {
	return change(ctx, dir, func(r *resolver) (string, error) {
		from, err := parseAddress(source, dir, wayBack(dir))
		if errors.Is(err, errPassword) {
			return "", err
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", source, err)
		}
		from = from.tidied(dir, source)
		p, err := openParcel(ctx, from, dir, "")
		if err != nil {
			return "", fmt.Errorf("%s: %w", source, err)
		}
		r.parcels[from.String()+" "] = p
		added, problems := loader.Read(p.files.FS(), source, p.name)
		if len(added.Files) == 0 && !added.Has(loader.WorldFile) && !problems.HasErrors() {
			return "", fmt.Errorf("%s: %w", source, errNoPack)
		}
		if problems.HasErrors() {
			return "", errorsIn(problems)
		}
		if err := r.checkVacant(added.Name, from); err != nil {
			return "", fmt.Errorf("%s: %w", source, err)
		}
		r.renew = func(name string) bool { return name == added.Name }
		r.manifest.addDependency(added.Name, from.String())
		return added.Name, nil
	})
}

// wayBack returns the path from a folder to the working directory.
func wayBack(dir string) string {
	back, err := filepath.Rel(loader.Absolute(dir), loader.Absolute("."))
	if err != nil {
		return loader.Absolute(".")
	}
	return back
}

// tidied shortens a relative path, which may leave the pack's folder only to come back.
func (a address) tidied(dir, written string) address {
	if a.isURL || filepath.IsAbs(written) {
		return a
	}
	short, err := filepath.Rel(loader.Absolute(dir), loader.Absolute(onDisk(dir, a.place)))
	if err == nil && !withHost.MatchString(short) && short[0] != '-' {
		a.place = filepath.ToSlash(short)
	}
	return a
}

// checkVacant refuses a name that some other pack has.
func (t *target) checkVacant(name string, from address) error {
	if name == content.Name {
		return fmt.Errorf("the pack is called %q, which is the name of the built-in pack", name)
	}
	if i := slices.IndexFunc(t.before, func(m member) bool { return m.Name == name }); i >= 0 {
		return fmt.Errorf("the pack is called %q, and so is the one in %s", name, t.before[i].Dir)
	}
	written, isDirect := t.before[0].Origins[name]
	_, isPinned := t.lock[name]
	if earlier, err := parseAddress(written.Address, t.dir, "."); isDirect && isPinned && err == nil && !earlier.samePlace(from, t.dir) {
		return fmt.Errorf(`a pack called %q has been added from %s; to replace it, run "sandboxctl remove %s" first`, name, written.Address, name)
	}
	return nil
}

// Update pins some packs, or else all, to what their sources hold now.
func Update(ctx context.Context, dir string, names []string) (Report, error) {
	return change(ctx, dir, func(r *resolver) (string, error) {
		renewed := slices.Clone(names)
		for _, name := range names {
			pin, isPinned := r.lock[name]
			if _, hasSource := r.before[0].Origins[name]; !isPinned && !hasSource {
				return "", fmt.Errorf("%s pins no pack %q%s", r.lockPath(), name, suggest.Hint(name, slices.Values(r.lock.Names())))
			}
			renewed = append(renewed, pin.Inside)
		}
		r.renew = func(name string) bool { return len(names) == 0 || slices.Contains(renewed, name) }
		return "", nil
	})
}

// Remove takes a dependency out of a pack, with all that only it needed. It stays pinned if another pack needs it.
// The pack may still use what it defined, which is reported but is no reason to refuse.
func Remove(ctx context.Context, dir, name string) (Report, error) {
	return change(ctx, dir, func(r *resolver) (string, error) {
		own := r.before[0]
		_, hasSource := own.Origins[name]
		_, isPinned := r.lock[name]
		switch {
		case hasSource || slices.Contains(own.Needs(), name):
		case isPinned:
			return "", fmt.Errorf(`%s does not list %q. Another dependency needs it, and it goes when that does; if none does, %s drops it`, own.Path(loader.ManifestFile), name, loader.FetchCommand(dir))
		default:
			return "", fmt.Errorf("%s does not depend on %q%s", own.Name, name, suggest.Hint(name, slices.Values(own.Needs())))
		}
		r.lenient = true
		r.manifest.removeDependency(name)
		return name, nil
	})
}

// Fetch makes a pack's folder of dependencies hold exactly what its lock file pins. It also pins any source
// that has been written into the manifest since.
func Fetch(ctx context.Context, dir string) (Report, error) {
	return change(ctx, dir, func(r *resolver) (string, error) {
		r.repair = true
		return "", nil
	})
}

// change runs a command, of which prepare is the part that differs.
func change(ctx context.Context, dir string, prepare func(*resolver) (named string, err error)) (report Report, err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = errors.New("interrupted")
		}
	}()
	t, unlock, err := openTarget(filepath.Clean(dir))
	if err != nil {
		return report, err
	}
	defer unlock()
	r := &resolver{target: t, ctx: ctx, parcels: map[string]*parcel{}, renew: func(string) bool { return false }}
	report.Before = t.lock
	report.Named, err = prepare(r)
	if err != nil {
		return report, err
	}
	root, problems := readFamily(t.draft(nil), t.dir, t.before[0].Name)
	if found := errorsIn(problems); len(found) > len(t.unreadFiles) {
		return report, found
	}
	if err := r.resolve(root); err != nil {
		return report, err
	}
	report.After = lockOf(r.chosen)
	report.Problems, err = t.try(r.chosen)
	if err != nil {
		return report, err
	}
	err = t.commit(ctx, r.chosen, &report)
	return report, err
}

func lockOf(chosen map[string]*choice) lockfile.Lock {
	lock := lockfile.Lock{}
	for name, c := range chosen {
		lock[name] = c.pin
	}
	return lock
}

// errorsIn leaves out the warnings.
func errorsIn(problems diag.Problems) diag.Problems {
	return slices.DeleteFunc(slices.Clone(problems), func(p diag.Problem) bool { return p.Warning })
}
