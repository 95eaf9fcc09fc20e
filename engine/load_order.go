package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A stage is how far a load has got. It takes the large lists as they are read, and each needs those before it.
type stage int

const (
	readingHeader stage = iota
	loadingRows
	loadingChests
	loadingAttached
	loadingEntities
	loadingAbsent
	loadingGround
	loaded
)

const outOfOrder = "its parts are out of order"

// during returns what takes the items of one of those lists.
func during[T any](l *loader, s stage, section string, load func(*T)) func(int, *T) error {
	return func(i int, item *T) error {
		if !l.advance(s) {
			return l.err
		}
		load(item)
		if l.err != nil {
			l.err = fmt.Errorf("%s[%d]: %w", section, i, l.err)
		}
		return l.err
	}
}

// advance ends the stages before one, and reports whether all is well.
func (l *loader) advance(to stage) bool {
	l.require(l.stage <= to, outOfOrder)
	for ; l.stage < to && l.err == nil; l.stage++ {
		switch l.stage {
		case readingHeader:
			l.loadHeader()
		case loadingRows:
			l.world.blocks = l.grid.grid()
		case loadingChests:
			l.ids = maps.Collect(l.world.ids.All())
		case loadingEntities:
			l.indexEntities()
		default:
		}
	}
	return l.err == nil
}

// InSavedOrder returns a saved world with its members in the order that [ReadWorld] needs, since a save file
// has them by name, and a tool may move them. Text that is no JSON object comes back as it is.
func InSavedOrder(data []byte) io.Reader {
	members := membersOf(data)
	if len(members) == 0 {
		return bytes.NewReader(data)
	}
	rank := func(name string) int {
		if name == "format" {
			return -2
		}
		return slices.Index([]string{"rows", "chests", "attached", "entities", "absent", "ground"}, name)
	}
	slices.SortStableFunc(members, func(a, b savedMember) int { return rank(a.name) - rank(b.name) })
	var parts []io.Reader
	separator := "{"
	for _, m := range members {
		parts = append(parts, strings.NewReader(separator), bytes.NewReader(m.text))
		separator = ","
	}
	return io.MultiReader(append(parts, strings.NewReader("}"))...)
}

type savedMember struct {
	name string
	text []byte // with its name
}

// membersOf returns slices of the text, or nil unless that is one JSON object.
func membersOf(data []byte) (members []savedMember) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	if start, err := decoder.ReadToken(); err != nil || start.Kind() != '{' {
		return nil
	}
	for {
		start := decoder.InputOffset()
		token, err := decoder.ReadToken()
		if err != nil {
			return nil
		}
		if token.Kind() == '}' {
			break
		}
		name := token.String()
		if _, err := decoder.ReadValue(); err != nil {
			return nil
		}
		members = append(members, savedMember{name, bytes.TrimLeft(data[start:decoder.InputOffset()], ", \t\r\n")})
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil
	}
	return members
}
