// Package access decides what a caller over a network may send and see. Every route, stream and
// console goes through it, so this is the one place to audit for players' secrets.
package access

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Caller is the operator, or one player.
type Caller struct {
	Operator bool
	Player   string // for the operator, whom they are playing as, if anybody
}

const maxPlayerID = 256 // bytes

// CheckPlayer refuses an ID that no token can be issued for.
func CheckPlayer(id string) error {
	if id == "" || len(id) > maxPlayerID || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return fmt.Errorf(`"player" must be 1 to %d bytes of UTF-8, with no control characters`, maxPlayerID)
	}
	return nil
}

// A Forbidden error says what a player may not send.
type Forbidden struct{ Message string }

func (f *Forbidden) Error() string { return f.Message }

func forbid(format string, args ...any) error { return &Forbidden{fmt.Sprintf(format, args...)} }

// describe returns neither for an unknown type of request.
func describe(rules *engine.GameRules, kind string) (operator, takesActor bool) {
	if def, ok := rules.Request(kind); ok {
		return def.Operator, true
	}
	builtIn := BuiltIns[strings.ToLower(kind)]
	return builtIn.Operator, strings.HasPrefix(builtIn.Fields, "actor:")
}

// TakesActor reports whether a type of request has an actor. An unknown type has none.
func TakesActor(rules *engine.GameRules, kind string) bool {
	_, takesActor := describe(rules, kind)
	return takesActor
}

// MaySend checks a type of request, and reports whether it takes an actor.
func (c Caller) MaySend(rules *engine.GameRules, kind string) (takesActor bool, err error) {
	operator, takesActor := describe(rules, kind)
	if operator && !c.Operator {
		return false, forbid("%s is for the operator", kind)
	}
	return takesActor, nil
}

// MayAct checks a request's actor.
func (c Caller) MayAct(actor string) error {
	if !c.Operator && actor != c.Player {
		return forbid("this token is %s's, so that must be the actor", c.Player)
	}
	return nil
}

// MayGive checks the fields of a request whose type and actor have passed.
func (c Caller) MayGive(request engine.Request) error {
	if c.Operator {
		return nil
	}
	switch request := request.(type) {
	case engine.Join:
		for key := range engine.RequestTable(request).All() {
			if key != engine.String("type") && key != engine.String("actor") {
				return forbid("the field %q of join is for the operator", key)
			}
		}
	case engine.Inspect:
		if _, given := request.Data.Get(); given {
			return forbid(`the field "data" of inspect is for the operator; a player has "view"`)
		}
		if request.View.Or(c.Player) != c.Player {
			return forbid("a player may inspect only their own view")
		}
	}
	return nil
}
