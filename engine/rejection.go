package engine

import (
	"errors"
	"fmt"
)

// A Code says, for programs, why a request was rejected. Scripts may use codes of their own.
type Code string

// The engine's rejection codes.
const (
	BadRequest         Code = "bad_request"
	BadSlot            Code = "bad_slot"
	Blocked            Code = "blocked"
	CursorEmpty        Code = "cursor_empty"
	CursorFull         Code = "cursor_full"
	Dead               Code = "dead"
	DuplicateID        Code = "duplicate_id"
	DuplicateName      Code = "duplicate_name"
	EmptySlot          Code = "empty_slot"
	MissingIngredients Code = "missing_ingredients"
	NoBlock            Code = "no_block"
	NoRoom             Code = "no_room"
	NoRole             Code = "no_role"
	NoStation          Code = "no_station"
	NotHurt            Code = "not_hurt"
	NothingHere        Code = "nothing_here"
	Occupied           Code = "occupied"
	OutOfBounds        Code = "out_of_bounds"
	OutOfReach         Code = "out_of_reach"
	Paused             Code = "paused"
	QueueFull          Code = "queue_full"
	Refused            Code = "refused"
	ScriptError        Code = "script_error"
	ScriptLimit        Code = "script_limit"
	TooFar             Code = "too_far"
	TooFast            Code = "too_fast"
	TooHard            Code = "too_hard"
	UnknownContainer   Code = "unknown_container"
	UnknownEffect      Code = "unknown_effect"
	UnknownEntity      Code = "unknown_entity"
	UnknownExport      Code = "unknown_export"
	UnknownItem        Code = "unknown_item"
	UnknownMob         Code = "unknown_mob"
	UnknownRecipe      Code = "unknown_recipe"
	UnknownRequest     Code = "unknown_request"
	WorldFull          Code = "world_full"
	WrongKind          Code = "wrong_kind"
)

// A Rejection is why a request changed nothing. Operations on stacks and entities return one as
// their error when they would break a rule.
type Rejection struct {
	Code    Code
	Message string // for people

	// If a script failed, where. Message then starts with "File:Line: ".
	File      string
	Line      int
	Traceback string
}

func (r *Rejection) Error() string { return r.Message }

func reject(code Code, format string, args ...any) error {
	return &Rejection{Code: code, Message: fmt.Sprintf(format, args...)}
}

// asRejection returns a copy of the Rejection in err. Any other error came from content's code.
func asRejection(err error) *Rejection {
	if rejection, ok := errors.AsType[*Rejection](err); ok {
		return new(*rejection)
	}
	return &Rejection{Code: ScriptError, Message: err.Error()}
}
