// Package save reads and writes the one-file form of a world together with the source of its packs.
// Files, stored snapshots and uploads are all opened by the same steps: [Sources], then [LoadWorld].
package save

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

const (
	// Format is the version that Write writes. Parse reads it and every earlier one.
	Format = 1
	// MaxBytes bounds what is read as a save.
	MaxBytes = 4 << 30
	// noChecksum is what someone who edits a save on purpose puts in place of its checksum.
	noChecksum = "none"
)

// A Pack is the text of one pack's rules, by path within the pack.
type Pack struct {
	Name  string            `json:"name"`
	Files map[string]string `json:"files"`
}

// A Save is a parsed save file.
type Save struct {
	Packs []Pack // in load order
	World []byte // for engine.LoadWorld
}

type file struct {
	Format   float64        `json:"format"` // some tools rewrite 1 as 1.0
	Checksum string         `json:"checksum"`
	Packs    jsontext.Value `json:"packs"`
	World    jsontext.Value `json:"world"`
}

// Write writes a save. The same packs and state always give the same bytes.
func Write(w io.Writer, packs []Pack, world engine.WorldState) (err error) {
	var f file
	// A pack may be named after its folder, whose name need not be UTF-8.
	f.Packs, err = json.Marshal(packs, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	f.World, err = world.MarshalJSON()
	if err != nil {
		return err
	}
	if err := f.canonicalize(); err != nil {
		return err
	}
	const layout = "{\n\"format\": %d,\n\"checksum\": %q,\n\"world\": %s,\n\"packs\": %s\n}\n"
	_, err = fmt.Fprintf(w, layout, Format, f.sum(), []byte(f.World), []byte(f.Packs))
	return err
}

// Stream writes a save in little memory, from the JSON of its packs and a function that writes its world's.
// The text is not in canonical form, so its checksum holds only until somebody reformats it.
func Stream(w io.Writer, packs []byte, writeWorld func(io.Writer) error) error {
	if _, err := fmt.Fprintf(w, "{\n\"format\": %d,\n\"packs\": %s,\n\"world\": ", Format, packs); err != nil {
		return err
	}
	hash := sha256.New()
	hash.Write(packs)
	if err := writeWorld(io.MultiWriter(w, hash)); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, ",\n\"checksum\": \"%x\"\n}\n", hash.Sum(nil))
	return err
}

// Parse reads a save, and refuses one that is damaged or from a later format. Any layout of the same
// JSON will do.
func Parse(text string) (*Save, error) {
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, errors.New("the save is damaged: the file is empty")
	case start[0] != '{':
		return nil, errors.New(`this is not a save, or it is damaged: it does not start with "{"`)
	}
	var f file
	data := []byte(text)
	strictErr := json.Unmarshal(data, &f, json.RejectUnknownMembers(true))
	if strictErr != nil {
		var err error
		f.Format, err = formatOf(data)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case f.Format > Format:
		return nil, fmt.Errorf("the save has format %v, and this sandboxctl reads up to format %d; use a later version", f.Format, Format)
	case f.Format < 1 || f.Format != math.Trunc(f.Format):
		return nil, errors.New(`this is not a save: it has no "format" number`)
	case strictErr != nil:
		return nil, shapeError("", strictErr)
	case f.Packs == nil || f.World == nil:
		return nil, errors.New(`the save is damaged: "packs" or "world" is missing`)
	case !f.isIntact():
		return nil, fmt.Errorf(`the save is damaged: it does not match its checksum (if you edited it on purpose, set "checksum" to %q)`, noChecksum)
	}
	save := &Save{World: f.World}
	if err := json.Unmarshal(f.Packs, &save.Packs, json.RejectUnknownMembers(true)); err != nil {
		return nil, shapeError("/packs", err)
	}
	if len(save.Packs) == 0 {
		return nil, errors.New("the save is damaged: it holds no packs")
	}
	return save, nil
}

// shapeError words the decoder's complaint about the value at a JSON pointer, without Go's types.
func shapeError(within jsontext.Pointer, err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		cause := "has the wrong type"
		if errors.Is(err, json.ErrUnknownName) {
			cause = "is an unknown field"
		}
		return fmt.Errorf("the save is damaged: %s %s", within+semantic.JSONPointer, cause)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("the save is damaged: %s: %w", within+syntax.JSONPointer, syntax.Err)
	}
	return fmt.Errorf("the save is damaged: %w", err)
}

// formatOf returns the format of any JSON, or 0 if it has none.
func formatOf(data []byte) (float64, error) {
	var header struct {
		Format float64 `json:"format"`
	}
	err := rawjson.Explain(json.Unmarshal(data, &header, rawjson.AllowRepeats)) // any other shape has no format
	if syntax, ok := errors.AsType[*rawjson.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:min(syntax.Offset, len(data))], []byte{'\n'})
		return 0, fmt.Errorf("the save is damaged on line %d, at byte %d of %d: %w", line, syntax.Offset, len(data), err)
	}
	return header.Format, nil
}

// The checksum is taken over the canonical form of RFC 8785, so that reformatting a save does not
// damage it. That is also the form that Write writes, so reading seldom has to make it.
func (f *file) isIntact() bool {
	return f.Checksum == noChecksum || f.Checksum == f.sum() || (f.canonicalize() == nil && f.Checksum == f.sum())
}

func (f *file) canonicalize() error {
	return errors.Join(f.Packs.Canonicalize(), f.World.Canonicalize())
}

func (f *file) sum() string {
	hash := sha256.New()
	hash.Write(f.Packs)
	hash.Write(f.World)
	return hex.EncodeToString(hash.Sum(nil))
}
