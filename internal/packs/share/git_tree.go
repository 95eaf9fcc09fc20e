package share

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
)

// A blob is a file in a commit.
type blob struct {
	path, id string
	size     uint64
}

// read returns a commit's files. It reads none until all have been admitted.
func (r repository) read(ctx context.Context, commit string) (archive.Files, error) {
	var blobs []blob
	err := r.stream(ctx, "", []string{"ls-tree", "-r", "-t", "-l", "-z", commit}, func(listing *bufio.Reader) (err error) {
		blobs, err = admitTree(listing)
		return err
	})
	if err != nil {
		return nil, err
	}
	var ids strings.Builder
	for _, b := range blobs {
		ids.WriteString(b.id + "\n")
	}
	files := archive.Files{}
	return files, r.stream(ctx, ids.String(), []string{"cat-file", "--batch=%(objectsize)"}, func(contents *bufio.Reader) error {
		for _, b := range blobs {
			header, _ := contents.ReadString('\n')
			data := make([]byte, b.size+1) // a newline follows
			_, err := io.ReadFull(contents, data)
			if err != nil || header != fmt.Sprintln(b.size) {
				return fmt.Errorf("git cannot read %q", b.path)
			}
			files[b.path] = data[:b.size]
		}
		return nil
	})
}

// admitTree reads entries of the form "mode type id size\tpath\x00". A submodule counts as an empty folder.
func admitTree(listing *bufio.Reader) (blobs []blob, err error) {
	var c archive.Collector
	for {
		entry, err := listing.ReadSlice(0)
		if errors.Is(err, io.EOF) {
			return blobs, nil
		}
		about, path, _ := bytes.Cut(bytes.TrimSuffix(entry, []byte{0}), []byte("\t"))
		fields := strings.Fields(string(about))
		if len(fields) != 4 {
			return nil, fmt.Errorf("git listed %.80q, which is no file", entry)
		}
		b := blob{path: string(path), id: fields[2]} // one that overflows the buffer is past the limit too
		b.size, _ = strconv.ParseUint(fields[3], 10, 64)
		var mode fs.FileMode
		if fields[1] != "blob" {
			mode = fs.ModeDir
		} else if fields[0] == "120000" {
			mode = fs.ModeSymlink
		}
		keep, err := c.Admit(b.path, mode, b.size)
		if err != nil {
			return nil, err
		}
		if keep {
			blobs = append(blobs, b)
		}
	}
}

// stream hands git's output to a function, and stops git if that fails.
func (r repository) stream(ctx context.Context, input string, args []string, read func(*bufio.Reader) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	command := r.command(ctx, args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	if err := read(bufio.NewReader(output)); err != nil {
		stop()
		_ = command.Wait() // it has been killed
		return err
	}
	if err := command.Wait(); err != nil {
		return fmt.Errorf("git %s failed: %w", args[0], err)
	}
	return nil
}
