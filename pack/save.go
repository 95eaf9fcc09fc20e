package pack

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// WriteSave writes a world with the source of its packs. The same packs and state always give the same
// bytes. The world must descend from one that this value of Packs started or read.
func (p *Packs) WriteSave(w io.Writer, world engine.WorldState) error {
	switch {
	case reflect.ValueOf(world).IsZero():
		return errors.New("the world is a zero value; get one from NewWorld or ReadSave")
	case world.Rules() != p.set.Rules:
		return errors.New("the world runs under other packs; use the Packs that started it or read it")
	}
	return save.Write(w, save.PacksOf(p.set), world)
}

// ReadSave reads a save of any released format, and loads the packs that it holds. A damaged save is
// refused. Of the options it takes only [Print]; to choose the packs, use [Packs.ReadSave].
func ReadSave(r io.Reader, options ...Option) (*Packs, engine.WorldState, error) {
	from, err := gather(options)
	if err != nil {
		return nil, engine.WorldState{}, err
	}
	if len(from.Refs) > 0 || len(from.PackPaths) > 0 {
		return nil, engine.WorldState{}, errors.New("pack.ReadSave: a save brings its own packs; to use others, load them and call their ReadSave")
	}
	saved, err := parseSave(r)
	if err != nil {
		return nil, engine.WorldState{}, err
	}
	sources, problems := save.Sources(saved.Packs)
	packs, err := build(from, sources, problems)
	if err != nil {
		return nil, engine.WorldState{}, err
	}
	world, err := packs.resume(saved)
	if err != nil {
		return nil, engine.WorldState{}, err
	}
	return packs, world, nil
}

// ReadSave reads a save's world under these packs, in place of the save's own. A pack that is newer than
// the save runs its migrations; if one fails, the error is a [Problems]. Things that these packs do not
// define are kept, inert: see [engine.WorldState.Unknown].
func (p *Packs) ReadSave(r io.Reader) (engine.WorldState, error) {
	saved, err := parseSave(r)
	if err != nil {
		return engine.WorldState{}, err
	}
	return p.resume(saved)
}

func parseSave(r io.Reader) (*save.Save, error) {
	text, err := textfile.ReadAll(r, save.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the save: %w", err)
	}
	return save.Parse(text)
}

func (p *Packs) resume(saved *save.Save) (engine.WorldState, error) {
	world, err := save.LoadWorld(p.set, saved.World, "")
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return engine.WorldState{}, problemsOf(problems)
	}
	return world, err
}
