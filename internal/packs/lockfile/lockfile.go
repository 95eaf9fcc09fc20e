// Package lockfile reads and writes pack.lock, which pins each pack that was fetched for another by its
// commit and by the hash of its files.
package lockfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// The lock file, and the folder beside it that has a folder for each pack that it pins.
const (
	Name   = "pack.lock"
	Folder = "deps"
)

const (
	format = 1
	header = "# sandboxctl writes this file. Commit it, and \"sandboxctl fetch\" gets exactly these packs.\n"
)

// A Lock is the pins by the names of their packs. Each name is safe as the name of a folder.
type Lock map[string]Pin

// Names returns the packs' names in order.
func (l Lock) Names() []string { return slices.Sorted(maps.Keys(l)) }

// Read reads the lock file at the root of fsys, which messages call file. Without one, the lock is empty.
func Read(fsys fs.FS, file string) (Lock, diag.Problems) {
	text, err := textfile.ReadFile(fsys, Name, tomltree.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		fault, _ := errors.AsType[*textfile.Error](err)
		return nil, diag.Problems{{Pos: diag.Pos{File: file, Line: cmp.Or(fault, &textfile.Error{}).Line}, Message: err.Error()}}
	}
	return Parse(file, text)
}

// Parse returns either the lock or its problems.
func Parse(file, text string) (Lock, diag.Problems) {
	root, problems := tomltree.Parse(file, text)
	p := parser{problems}
	var lock Lock
	if !root.Broken {
		lock = p.lock(root)
	}
	if len(p.problems) == 0 {
		return lock, nil
	}
	p.problems[0].Message += fmt.Sprintf(`; restore the file, or delete it and %s/ and run "sandboxctl fetch"`, Folder)
	return nil, p.problems[:1]
}

type parser struct{ problems diag.Problems }

var (
	anyText    = regexp.MustCompile(`^\P{Cc}+$`)
	commitText = regexp.MustCompile(`^[0-9a-f]{40}$`)
	hashText   = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
)

func (p *parser) lock(root *diag.Node) Lock {
	switch given := root.Get("format"); {
	case given == nil || given.Kind != diag.Int:
		p.problems.Errorf(root.Pos, "the file must start with format = %d", format)
	case given.Int != format:
		p.problems.Errorf(given.Pos, "the format is %d, but this sandboxctl reads only %d", given.Int, format)
	}
	p.checkKeys(root, "format", "packs")
	lock := Lock{}
	for _, field := range p.fields(root, "packs") {
		if !archive.IsPortable(field.Key) {
			p.problems.Errorf(field.Pos, "%q cannot be the name of a folder", field.Key)
		}
		lock[field.Key] = p.pin(field)
	}
	return lock
}

func (p *parser) pin(field diag.Field) Pin {
	table := field.Value
	p.checkKeys(table, "version", "source", "commit", "inside", "hash", "files")
	pin := Pin{
		Version: p.text(table, "version", anyText, "text"),
		Source:  p.text(table, "source", anyText, "text"),
		Commit:  p.text(table, "commit", commitText, "40 hexadecimal digits"),
		Inside:  p.text(table, "inside", anyText, "text"),
		Hash:    p.text(table, "hash", hashText, `"sha256:" and 64 hexadecimal digits`),
		Files:   map[string]string{},
		Pos:     field.Pos,
	}
	if pin.Hash == "" {
		p.problems.Errorf(field.Pos, "the pack %q has no hash", field.Key)
	}
	for _, file := range p.fields(table, "files") {
		pin.Files[file.Key] = file.Value.Text
	}
	return pin
}

func (p *parser) checkKeys(table *diag.Node, known ...string) {
	for _, field := range table.Fields {
		if !slices.Contains(known, field.Key) {
			p.problems.Errorf(field.Pos, "unknown key %q%s", field.Key, suggest.Choices(field.Key, known))
		}
	}
}

func (p *parser) fields(table *diag.Node, key string) []diag.Field {
	n := table.Get(key)
	if n == nil {
		return nil
	}
	if n.Kind != diag.Table {
		p.problems.Errorf(n.Pos, "%s must be a table", key)
	}
	return n.Fields
}

func (p *parser) text(table *diag.Node, key string, form *regexp.Regexp, inWords string) string {
	n := table.Get(key)
	if n == nil {
		return ""
	}
	if n.Kind != diag.String || !form.MatchString(n.Text) {
		p.problems.Errorf(n.Pos, "%s must be %s", key, inWords)
	}
	return n.Text
}

// Text returns the file, which is the same for equal locks.
func (l Lock) Text() []byte {
	text := fmt.Appendf(nil, "%sformat = %d\n", header, format)
	for _, name := range l.Names() {
		pin := l[name]
		text = fmt.Appendf(text, "\n[packs.%s]\n", Key(name))
		for _, row := range [][2]string{{"version", pin.Version}, {"source", pin.Source}, {"commit", pin.Commit}, {"inside", pin.Inside}, {"hash", pin.Hash}} {
			if row[1] != "" {
				text = fmt.Appendf(text, "%s = %s\n", row[0], Quote(row[1]))
			}
		}
		for _, file := range slices.Sorted(maps.Keys(pin.Files)) {
			text = fmt.Appendf(text, "files.%s = %s\n", Quote(file), Quote(pin.Files[file]))
		}
	}
	return text
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// Key writes a key of TOML.
func Key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return Quote(name)
}

// Quote writes a string of TOML.
func Quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
