// Package scaffold writes a starter pack, and the files that let editors complete and check a pack:
// typings for the Lua language server, and JSON Schemas for the TOML files.
package scaffold

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// In the starter, "STARTER_NAME" stands for the pack's name, and any other STARTER for the start of its IDs.
//
//go:embed starter
var starter embed.FS

// StarterTest is the starter's test, which also serves as a batch to run.
const StarterTest = "tests/tonic.jsonl"

// Create writes a starter pack named after its folder, which must be new or hold only hidden files
// such as .git. It replaces no file, and returns the paths of those that a modder would edit.
func Create(dir string) ([]string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Problems{loader.FileProblem(dir, err)}
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return nil, fmt.Errorf("%s: is not empty (it holds %s); name a new folder, or add --update-editor to refresh a pack's editor files", dir, entry.Name())
		}
	}
	files, err := starterFiles(filepath.Base(absolute))
	if err != nil {
		return nil, fmt.Errorf("%s: a pack is named after its folder, but %w; choose another folder", dir, err)
	}
	written, err := addMissing(dir, files)
	if err != nil {
		return nil, err
	}
	editor := settingsFiles()
	maps.Copy(editor, interfaceFiles())
	_, err = addMissing(dir, editor)
	return written, err
}

func starterFiles(name string) (map[string]string, error) {
	switch {
	case name == content.Name:
		return nil, fmt.Errorf("%q is the built-in pack", name)
	case !utf8.ValidString(name):
		return nil, errors.New("this name is not UTF-8")
	}
	// A JSON string is a TOML string too.
	fill := strings.NewReplacer(`"STARTER_NAME"`, string(rawjson.AppendString(nil, name)), "STARTER", idPrefix(name))
	files := map[string]string{}
	err := fs.WalkDir(starter, "starter", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := starter.ReadFile(path)
		files[strings.TrimPrefix(path, "starter/")] = fill.Replace(string(text))
		return err
	})
	if _, problems := loader.FromFiles(name, files); problems.HasErrors() {
		return nil, errors.New(`a name cannot hold any of / \ : < > = ! or a control character, nor start or end with a space`)
	}
	return files, err
}

const maxPrefixBytes = 32

var awkward = regexp.MustCompile(`[^a-z0-9_-]+`)

// idPrefix is the name itself if it needs no quotes in TOML. Otherwise it is what is left of the
// name, and a hash that keeps it apart from other names that leave the same.
func idPrefix(name string) string {
	plain := awkward.ReplaceAllString(strings.ToLower(name), "_")
	plain = plain[:min(len(plain), maxPrefixBytes)]
	if plain == name {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	return strings.TrimLeft(fmt.Sprintf("%s_%x", strings.TrimRight(plain, "_"), hash[:3]), "_")
}

// addMissing writes those of the files that do not exist, and returns their paths.
func addMissing(dir string, files map[string]string) (written []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, diag.Problems{loader.FileProblem(filepath.Dir(path), err)}
		}
		if err := createFile(path, files[name]); err == nil {
			written = append(written, path)
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, diag.Problems{loader.FileProblem(path, err)}
		}
	}
	return written, nil
}

func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
