package loader

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

const (
	spriteFolder   = "sprites"
	spriteKey      = "sprite"
	maxSpriteBytes = 64 << 10
	maxSpriteSide  = 256 // pixels
)

var errSpriteSize = fmt.Errorf("is larger than the limit of %d KiB", maxSpriteBytes>>10)

// Sprite returns the PNG of an item or a mob in base64, or "" if it has none.
func (s *Set) Sprite(noun, id string) string { return s.sprites[[2]string{noun, id}] }

// readSprite keeps a picture as base64, since Files is text. One that cannot be read is a mistake
// only where a definition names it.
func (r *reader) readSprite(file string) {
	var data []byte
	info, err := fs.Stat(r.source.FS, file)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("is not a regular file")
	case info.Size() > maxSpriteBytes:
		err = errSpriteSize
	default:
		data, err = fs.ReadFile(r.source.FS, file)
	}
	if err == nil {
		r.source.Files[file] = base64.StdEncoding.EncodeToString(data)
		return
	}
	if r.source.unreadSprites == nil {
		r.source.unreadSprites = map[string]error{}
	}
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be read: %w", system.Err)
	}
	r.source.unreadSprites[file] = err
}

// findSprites looks each sprite up in the pack that named it.
func (b *builder) findSprites() {
	b.set.sprites = map[[2]string]string{}
	checked := map[string]error{} // by content, since many definitions may share one
	for _, r := range []*registry{b.items, b.mobs} {
		for _, def := range r.inOrder() {
			n := def.node.Get(spriteKey)
			if n == nil {
				continue
			}
			f := newFields(def.node, def.id+": ", &b.problems)
			file, isText := f.asText(n, spriteKey)
			if !isText || file == "" {
				continue
			}
			encoded, err := def.authorOf(spriteKey).sprite(file)
			if err == nil {
				if _, known := checked[encoded]; !known {
					checked[encoded] = checkSprite(encoded)
				}
				err = checked[encoded]
			}
			if err != nil {
				f.errorf(n.Pos, "the sprite %q %v", file, err)
			}
			b.set.sprites[[2]string{r.noun, def.id}] = encoded
		}
	}
}

func (s *Source) sprite(file string) (encoded string, err error) {
	encoded, held := s.Files[file]
	switch {
	case held && strings.HasPrefix(file, spriteFolder+"/"):
		return encoded, nil
	case s.unreadSprites[file] != nil:
		return "", s.unreadSprites[file]
	}
	all := s.filesIn(spriteFolder)
	hint := suggest.Hint(spriteFolder+"/"+strings.TrimPrefix(file, spriteFolder+"/"), slices.Values(all))
	if slices.Contains(all, spriteFolder+"/"+file) {
		hint = fmt.Sprintf(" (did you mean %q?)", spriteFolder+"/"+file)
	}
	return "", fmt.Errorf("is not among the PNG files in the pack's %s/ folder%s", spriteFolder, hint)
}

// checkSprite reads the size before the pixels, since a small file may claim a huge picture.
func checkSprite(encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return errors.New("is not in base64")
	}
	if len(data) > maxSpriteBytes {
		return errSpriteSize
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return errors.New("is not a PNG image")
	}
	if max(size.Width, size.Height) > maxSpriteSide {
		return fmt.Errorf("is %d by %d pixels; the limit is %d a side", size.Width, size.Height, maxSpriteSide)
	}
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		return fmt.Errorf("is damaged: %w", err)
	}
	return nil
}
