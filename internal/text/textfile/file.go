package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
)

// ReadAll decodes a stream of at most limit bytes. A longer one gives an [*Error] with line 0.
func ReadAll(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, max(limit+1, limit)))
	if err != nil {
		return "", err
	}
	return DecodeString(string(data), limit)
}

// DecodeString is [ReadAll] for text in memory. It does not copy text that needs no change.
func DecodeString(text string, limit int64) (string, error) {
	if int64(len(text)) > limit {
		return "", &Error{Message: fmt.Sprintf("is larger than the limit of %.6g MiB", float64(limit)/(1<<20))}
	}
	if isPlain(text) {
		return text, nil
	}
	return Decode([]byte(text))
}

// isPlain reports whether text is UTF-8 with nothing that [Decode] would change or refuse.
func isPlain(text string) bool {
	inText := func(special string) bool { return strings.Contains(text, special) }
	return utf8.ValidString(text) && !slices.ContainsFunc([]string{"\r", "\x00", ctrlZ, "\ufeff", "\ufffd"}, inText)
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
