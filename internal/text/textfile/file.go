package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadAll decodes a stream of at most limit bytes. A longer one gives an [*Error] with line 0.
func ReadAll(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, max(limit+1, limit)))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", &Error{Message: fmt.Sprintf("is larger than the limit of %.6g MiB", float64(limit)/(1<<20))}
	}
	return Decode(data)
}

// ReadPath is [ReadAll] for a path that the user gave, which may be a pipe or a device such as /dev/stdin.
func ReadPath(name string, limit int64) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return ReadAll(f, limit)
}

// ReadFile is [ReadAll] for a regular file. It opens nothing else, because opening a pipe blocks.
func ReadFile(fsys fs.FS, name string, limit int64) (string, error) {
	if info, err := fs.Stat(fsys, name); err == nil && !info.Mode().IsRegular() {
		return "", &Error{Message: "is a folder, pipe, socket or device, not a regular file"}
	}
	f, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return ReadAll(f, limit)
}
