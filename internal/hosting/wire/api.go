// Package wire holds the bodies of the server's routes that both it and its client handle.
// internal/hosting/httpapi/openapi.json describes them all.
package wire

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

// DefaultWorld is the world that a server creates at its first start.
const DefaultWorld = "main"

// An Error is the body of every answer that is not a success.
type Error struct {
	Status   int       `json:"status"`
	Code     string    `json:"code"`
	Message  string    `json:"error"`
	Line     int       `json:"line,omitzero"` // of the body, for a batch
	Problems []Problem `json:"problems,omitzero"`
	// RetryAfter is the seconds until a caller's allowance can pay for the call.
	RetryAfter int `json:"retry_after,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// A Problem is one message of check.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitzero"`
}

// ProblemsOf never returns nil.
func ProblemsOf(problems diag.Problems) []Problem {
	all := make([]Problem, len(problems))
	for i, p := range problems {
		all[i] = Problem{p.Pos.File, p.Pos.Line, p.Message, p.Warning}
	}
	return all
}

// Me says whose a token is.
type Me struct {
	Operator bool   `json:"operator"`
	Player   string `json:"player,omitzero"`
	World    string `json:"world,omitzero"`
}

// A World sums one up.
type World struct {
	Name    string   `json:"name"`
	Seq     uint64   `json:"seq"`
	Oldest  uint64   `json:"oldest"` // the first seq that can be read
	Tick    int64    `json:"tick"`
	Paused  bool     `json:"paused"`
	Players []string `json:"players"`
	Packs   []string `json:"packs"`
	Bytes   int64    `json:"bytes"` // as the setting world_memory counts them

	Problem  string  `json:"problem,omitzero"`
	ForkedAt *uint64 `json:"forked_at,omitzero"` // in the reply to a fork
	// WillReload, in the reply to a new world, says that --watch is going to put it under the packs as they are now.
	WillReload bool `json:"will_reload,omitzero"`
}

// Results answer a batch.
type Results struct {
	Seq     uint64           `json:"seq"`
	Results []jsontext.Value `json:"results"`
}

// A Token is a player's, or without Token, the call that asks for one.
type Token struct {
	Player string `json:"player"`
	Token  string `json:"token,omitzero"`
}

// Revoked answers the revoking of a player's tokens.
type Revoked struct {
	Revoked int `json:"revoked"`
}

// The statuses of a Player.
const (
	StatusNew  = "new" // invited, and never joined
	StatusIn   = "in"
	StatusLeft = "left"
)

// A Player is somebody who is invited to a world, or whom it knows.
type Player struct {
	ID          string   `json:"id"`
	Status      string   `json:"status"`
	Tokens      int      `json:"tokens"`
	Connections int      `json:"connections"`
	Roles       []string `json:"roles"`
}

// Players lists a world's, with the roles that its requests ask for.
type Players struct {
	Players []Player `json:"players"`
	Roles   []string `json:"roles"`
}

// A ListedWorld is one entry of the list of worlds.
type ListedWorld struct {
	Name    string `json:"name"`
	Seq     uint64 `json:"seq"`
	Server  string `json:"server,omitzero"`
	Problem string `json:"problem,omitzero"`
}

// Worlds lists a server's.
type Worlds struct {
	Worlds []ListedWorld `json:"worlds"`
}

// A ConsoleCall is one input to a world's console.
type ConsoleCall struct {
	console.Input
	Memory    []byte `json:"state,omitzero"`  // from the last reply
	Player    string `json:"player,omitzero"` // whom the operator plays as
	RequestID string `json:"request_id,omitzero"`
	Client    string `json:"client,omitzero"` // with Start or Stop, the name that the caller's stream has
}

// A ConsoleReply is what to show after a ConsoleCall.
type ConsoleReply struct {
	console.Frame
	Seq     uint64         `json:"seq"`
	Memory  []byte         `json:"state"`
	Outputs jsontext.Value `json:"output,omitzero"` // an array, if the console took a file as a batch
}
