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

const maxID = 256 // bytes, of a player, or of what a player names

// CheckPlayer refuses an ID that no token can be issued for.
func CheckPlayer(id string) error {
	if id == "" || len(id) > maxID || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return fmt.Errorf(`"player" must be 1 to %d bytes of UTF-8, with no control characters`, maxID)
	}
	return nil
}

// CheckID refuses an ID that the caller may not give to a mob or a chest.
func (c Caller) CheckID(id string) error {
	if !c.Operator && len(id) > maxID {
		return fmt.Errorf("an ID that a player chooses may have %d bytes, and this one has %d", maxID, len(id))
	}
	return nil
}

// A Forbidden error says what a player may not send.
type Forbidden struct{ Message string }

func (f *Forbidden) Error() string { return f.Message }

func forbid(format string, args ...any) error { return &Forbidden{fmt.Sprintf(format, args...)} }

// Authorize opens an envelope that the caller has sent, and fills in a player as its actor. The error is a
// [*Forbidden] for what they may not send, and otherwise says why it holds no request.
func (c Caller) Authorize(rules *engine.GameRules, envelope *engine.Envelope) (engine.Request, error) {
	if c.Operator {
		return rules.OpenEnvelope(envelope)
	}
	if def, _ := rules.DescribeRequest(envelope.Type()); def.Operator {
		return nil, forbid("%s is for the operator", envelope.Type())
	}
	envelope.FillActor(rules, c.Player)
	actor, err := envelope.Actor()
	if err != nil {
		return nil, err
	}
	if actor.Or(c.Player) != c.Player {
		return nil, forbid("you are %s, so that must be the actor", c.Player)
	}
	request, err := rules.OpenEnvelope(envelope)
	if err != nil {
		return nil, err
	}
	return request, c.checkFields(request)
}

// checkFields refuses the fields that are the operator's, of requests that a player may send, and IDs that are too long.
func (c Caller) checkFields(request engine.Request) error {
	switch request := request.(type) {
	case engine.Join:
		for key := range engine.RequestTable(request).All() {
			if key != engine.String("type") && key != engine.String("actor") {
				return forbid("the field %q of join is for the operator", key)
			}
		}
	case engine.Place:
		return c.CheckID(request.ID.Or(""))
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
