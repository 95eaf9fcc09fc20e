package share

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
)

// commit writes the chosen packs, the lock file and the manifest, or else nothing. It notes in the report what it did.
func (t *target) commit(ctx context.Context, chosen map[string]*choice, report *Report) error {
	var written, kept []string
	lock := lockOf(chosen)
	for _, name := range lock.Names() {
		if chosen[name].inPlace {
			continue
		}
		if _, ours := t.lock[name]; !ours && exists(t.folderOf(name)) {
			return fmt.Errorf("%s: the pack %q is to go here, but %s does not pin what is here; move that away", t.folderOf(name), name, t.lockPath())
		}
		written = append(written, name)
	}
	stage, err := os.MkdirTemp(t.dir, ".sandboxctl-stage-") // beside its place, since a rename cannot cross disks
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	for _, name := range written {
		if err := chosen[name].files.WriteFolder(filepath.Join(stage, "new-"+name)); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil { // what follows is brief, and is seen through
		return err
	}
	var j journal
	for _, name := range t.lock.Names() {
		if (chosen[name] != nil && !slices.Contains(written, name)) || !exists(t.folderOf(name)) {
			continue
		}
		aside := filepath.Join(stage, "old-"+name)
		if t.isEdited(name) {
			aside = t.shelterFor(name)
			kept = append(kept, aside)
		}
		j.rename(t.folderOf(name), aside)
	}
	for _, name := range written {
		j.makeFolder(t.folderOf(""))
		j.rename(filepath.Join(stage, "new-"+name), t.folderOf(name))
	}
	if len(lock) == 0 && len(t.lock) > 0 {
		j.rename(t.lockPath(), filepath.Join(stage, "lock"))
	} else if !bytes.Equal(lock.Text(), t.lock.Text()) { // the file may say the same in other bytes, such as git's CRLF
		j.write(t.lockPath(), lock.Text())
	}
	if t.manifest.edited {
		j.write(t.manifestPath(), t.manifest.bytes())
	}
	if j.err != nil {
		return j.undo()
	}
	if len(t.lock) > 0 {
		_ = os.Remove(t.folderOf("")) // only if it is empty
	}
	report.Written = written
	report.Kept = kept
	return nil
}

// isEdited reports whether a pinned pack's folder holds a file that fetching it again would not bring back.
func (t *target) isEdited(name string) bool {
	files, err := archive.ReadFolder(os.DirFS(t.folderOf(name)), nil)
	return err != nil || (len(files) > 0 && t.lock[name].Verify(files) != nil)
}

// shelterFor returns a free place for an edited pack. It is hidden, so that nothing loads or bundles it.
func (t *target) shelterFor(name string) string {
	for n := 1; ; n++ {
		shelter := t.folderOf(fmt.Sprintf(".%s.edited-%d", name, n))
		if !exists(shelter) {
			return shelter
		}
	}
}

// A journal makes changes to the disk that it can take back. After one fails, it makes no more.
type journal struct {
	reversals []func() error
	err       error
}

func (j *journal) do(act, reverse func() error) {
	if j.err != nil {
		return
	}
	j.err = act()
	if j.err == nil {
		j.reversals = append(j.reversals, reverse)
	}
}

func (j *journal) rename(from, to string) {
	j.do(func() error { return os.Rename(from, to) }, func() error { return os.Rename(to, from) })
}

func (j *journal) makeFolder(dir string) {
	if !exists(dir) {
		j.do(func() error { return os.Mkdir(dir, 0o777) }, func() error { return os.Remove(dir) })
	}
}

func (j *journal) write(file string, data []byte) {
	switch old, err := os.ReadFile(file); {
	case errors.Is(err, fs.ErrNotExist):
		j.do(func() error { return writeFile(file, data) }, func() error { return os.Remove(file) })
	case err != nil:
		j.do(func() error { return err }, nil)
	case !bytes.Equal(old, data):
		j.do(func() error { return writeFile(file, data) }, func() error { return writeFile(file, old) })
	}
}

// undo returns the error that stopped the changes, and any from taking them back.
func (j *journal) undo() error {
	for _, reverse := range slices.Backward(j.reversals) {
		j.err = errors.Join(j.err, reverse())
	}
	return j.err
}

func writeFile(file string, data []byte) error {
	return atomicfile.Write(file, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
