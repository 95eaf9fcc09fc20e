package engine

import (
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A HookFunc is content's own code. It reads and changes the world only through tx, which it must not
// keep, and must give the same outcome for the same draft on every machine. It must be safe for
// concurrent use. An error rolls back its request, as the [*Rejection] that it is or else as
// [ScriptError]. On [Tick] and [Die] it rolls back just the hook, and becomes an event.
type HookFunc func(tx *Tx, call Call) (Value, error)

// A Hook is a HookFunc with the pack whose data and budget it uses. The zero Hook does nothing.
type Hook struct {
	Pack string
	Run  HookFunc
}

func (h Hook) exists() bool { return h.Run != nil }

// A Call is what a hook is called about. Each place that takes a hook says which fields it sets.
type Call struct {
	Request  Request
	Entity   Entity
	Value    float64 // of an effect
	PlayerID string

	At       Cell    // of the block whose hook it is
	Neighbor Cell    // that has changed
	Data     Table   // the hook's pack's, from a block that has gone
	Event    *Event  // for a listener
	Change   *Change // for a guard
	Args     []Value // for an export
}

// target returns the ID of the Call's Entity, if it has one.
func (c *Call) target() string {
	if c.Entity.profile == nil {
		return ""
	}
	return c.Entity.ID()
}

// A RequestHook is a hook on the requests of one type. It gets the Call's Request.
type RequestHook struct {
	Type string
	Hook
}

func (r *GameRules) indexHooks(hooks []RequestHook, report reporter) map[string][]Hook {
	byType := map[string][]Hook{}
	for i, hook := range hooks {
		key := strings.ToLower(hook.Type)
		if _, known := r.blankRequest([]byte(key)); !known {
			report.index(i).ok(r.unknownHookType(hook.Type))
		}
		byType[key] = append(byType[key], hook.Hook)
	}
	return byType
}

func (r *GameRules) unknownRequest(name string) error {
	return reject(UnknownRequest, "unknown request type %q%s", name, suggest.Choices(name, r.RequestTypes()))
}

func (r *GameRules) unknownHookType(name string) error {
	if slices.Contains(engineEvents, name) {
		return reject(UnknownRequest, "%q is an event, not a request type; use sandbox.listen for it", name)
	}
	return r.unknownRequest(name)
}
