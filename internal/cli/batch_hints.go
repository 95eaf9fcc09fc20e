package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
)

var saveStart = regexp.MustCompile(`^\s*\{\s*"format":\s*\d+,\s*"checksum":`)

// checkIsBatch names the flag for a folder or a save that was given as a batch. It leaves pipes unread.
func checkIsBatch(name string, info fs.FileInfo) error {
	if info.IsDir() {
		return errors.New("is a folder, not a batch; a pack goes after --pack")
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 64))
	if saveStart.Match(start) {
		return errors.New("is a save, not a batch; a save goes after --save")
	}
	return err
}
