package textfile

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
)

// ReadFile reads and decodes a regular file of at most limit bytes. A larger
// file, a folder, a pipe or a device gives an [*Error] with line 0; errors of
// fsys itself are passed on.
func ReadFile(fsys fs.FS, name string, limit int64) (string, error) {
	info, err := statUnopened(fsys, name)
	if err != nil {
		return "", err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return "", &Error{Message: "is a pipe, socket or device, not a regular file"}
	}
	f, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readAll(f, limit)
}

// ReadPath is [ReadFile] for a path that the user gave. It also accepts pipes
// and devices such as /dev/stdin, and stops reading them at the limit.
func ReadPath(name string, limit int64) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readAll(f, limit)
}

// statUnopened follows links by hand where fsys has no Stat method, as after
// fs.Sub: fs.Stat would open the file, and opening a FIFO blocks. Only a link
// that leads out of such an fsys is left to it.
func statUnopened(fsys fs.FS, name string) (fs.FileInfo, error) {
	const maxLinks = 40
	_, canStat := fsys.(fs.StatFS)
	for link, hops := name, 0; !canStat && hops < maxLinks; hops++ {
		info, err := fs.Lstat(fsys, link)
		if err != nil {
			break
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			return info, nil
		}
		target, err := fs.ReadLink(fsys, link)
		if err != nil || path.IsAbs(target) {
			break
		}
		link = path.Join(path.Dir(link), target)
	}
	return fs.Stat(fsys, name)
}

func readAll(f fs.File, limit int64) (string, error) {
	info, err := f.Stat()
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", &Error{Message: "is a folder, not a file"}
	case info.Size() > limit:
		return "", tooLarge(limit)
	}
	return readSized(f, info.Size(), limit)
}

// ReadAll is [ReadPath] for a stream.
func ReadAll(r io.Reader, limit int64) (string, error) { return readSized(r, 0, limit) }

// readSized takes the size only as a hint: a pipe has none, and a file can grow.
func readSized(r io.Reader, size, limit int64) (string, error) {
	data := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, max(limit+1, limit))); err != nil {
		return "", err
	}
	if int64(data.Len()) > limit {
		return "", tooLarge(limit)
	}
	return Decode(data.Bytes())
}

func tooLarge(limit int64) error {
	return &Error{Message: fmt.Sprintf("is larger than the limit of %.6g MiB", float64(limit)/(1<<20))}
}
