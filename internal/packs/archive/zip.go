package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// ErrNotZip is the error for a file that does not end as a zip does.
var ErrNotZip = errors.New("it is not a zip file, or it is cut short")

var errTooLarge = fmt.Errorf("the zip is larger than %d MiB, which is the limit", MaxPackedBytes>>20)

// OpenZip is [ReadZip] for a regular file.
func OpenZip(path string) (Files, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return ReadZip(file, info.Size())
}

// ReadZip unpacks a zip, once every entry in its directory has been admitted.
func ReadZip(r io.ReaderAt, size int64) (Files, error) {
	if size > MaxPackedBytes {
		return nil, errTooLarge
	}
	directory, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // the collector names such a path
		return nil, ErrNotZip
	}
	var c Collector
	kept := map[string]*zip.File{}
	for _, file := range directory.File {
		name, mode := entryOf(file)
		if name == "" {
			continue
		}
		keep, err := c.Admit(name, mode, file.UncompressedSize64)
		if err != nil {
			return nil, err
		}
		if keep {
			kept[name] = file
		}
	}
	files := Files{}
	for _, file := range directory.File {
		name, _ := entryOf(file)
		if kept[name] != file {
			continue
		}
		files[name], err = unpack(file)
		if err != nil {
			return nil, fmt.Errorf("cannot unpack %q: %w", name, err)
		}
	}
	return files, nil
}

// entryOf reads past the backslashes of Windows' archivers, and the "./" of others.
func entryOf(file *zip.File) (name string, mode fs.FileMode) {
	parts := strings.Split(strings.ReplaceAll(file.Name, `\`, "/"), "/")
	name = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "." }), "/")
	name, isFolder := strings.CutSuffix(name, "/")
	if isFolder {
		return name, file.Mode() | fs.ModeDir
	}
	return name, file.Mode()
}

// unpack relies on the library to stop at the size in the header, and to check the sum.
func unpack(file *zip.File) ([]byte, error) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return nil, errors.New("it has a password")
	}
	r, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, errors.New("its method of compression is not Deflate; make the zip again with the usual settings")
	}
	var data []byte
	if err == nil {
		defer r.Close()
		data, err = io.ReadAll(r)
	}
	if err != nil {
		return nil, errors.New("the zip is damaged: the file is not what its header says")
	}
	return data, nil
}

// Zip returns a zip that [ReadZip] takes. Its bytes depend on nothing but the paths and the contents.
func (f Files) Zip() ([]byte, error) {
	var c Collector
	for _, file := range f.Paths() {
		if _, err := c.Admit(file, 0, uint64(len(f[file]))); err != nil {
			return nil, err
		}
	}
	data := f.pack(zip.Deflate)
	if len(data) > MaxPackedBytes {
		return nil, errTooLarge
	}
	return data, nil
}

// FS returns a copy of the files as a file system.
func (f Files) FS() fs.FS {
	data := f.pack(zip.Store)
	fsys, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(err)
	return fsys
}

func (f Files) pack(method uint16) []byte {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for _, file := range f.Paths() {
		header := &zip.FileHeader{Name: file, Method: method, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		content, err := w.CreateHeader(header)
		must(err)
		_, err = content.Write(f[file])
		must(err)
	}
	must(w.Close())
	return buffer.Bytes()
}

// must is for zips in memory, of paths that have been admitted.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
