package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A Listener is a hook that runs for each event of one name, in the transaction that made it. It gets
// the Call's Event. One with the name of an engine's event hears only the engine.
type Listener struct {
	Event string
	Hook
}

func (r *GameRules) indexListeners(listeners []Listener, report reporter) {
	for i, listener := range listeners {
		report.index(i).ok(checkLabel("an event's name", listener.Event))
		if r.listeners == nil {
			r.listeners = map[string][]Hook{}
		}
		r.listeners[listener.Event] = append(r.listeners[listener.Event], listener.Hook)
	}
}

// announce sets off the listeners of an event.
func (tx *Tx) announce(event Event) {
	listeners := tx.world.config.rules.listeners[event.Name]
	if len(listeners) == 0 || (event.Pack != "" && slices.Contains(engineEvents, event.Name)) {
		return
	}
	for i := range listeners {
		tx.setOff(deferredCall{hook: &listeners[i], call: &Call{Event: new(event)}})
	}
}

// Call runs a pack's export, named "pack:name", at once: with that pack's data, and on the running hook's budget.
// If it fails, all that it did is undone, and its error is returned.
func (tx *Tx) Call(name string, args ...Value) (results Value, err error) {
	hook, err := tx.world.config.rules.export(name)
	if err != nil {
		return nil, err
	}
	before := tx.savepoint
	results, err = tx.call(hook, Call{Args: slices.Clone(args)})
	if err != nil {
		tx.savepoint = before
		return nil, err
	}
	return results, nil
}

// CheckExport says why [Tx.Call] would not find an export, or returns nil.
func (r *GameRules) CheckExport(name string) error {
	_, err := r.export(name)
	return err
}

func (r *GameRules) export(name string) (Hook, error) {
	if hook, ok := r.exports[name]; ok {
		return hook, nil
	}
	hint := suggest.Choices(name, slices.Sorted(maps.Keys(r.exports)))
	pack, _, qualified := strings.Cut(name, ":")
	switch {
	case !qualified:
		return Hook{}, reject(UnknownExport, `an export is named as "pack:name", and %q is not%s`, name, hint)
	case !r.hasPack(pack):
		return Hook{}, reject(UnknownExport, "unknown export %q, as no pack %q is loaded%s", name, pack, hint)
	}
	return Hook{}, reject(UnknownExport, "unknown export %q%s", name, hint)
}
