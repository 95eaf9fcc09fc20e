package games_test

// The bot's seat at the game. It may read the whole world, but changes it only by what a server takes from a player.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
)

const (
	botName     = "bot"
	botPatience = 25 * 60 * 20 // ticks: 25 minutes of play
)

type bot struct {
	t     *testing.T
	world engine.WorldState

	heard   []string
	deaths  int
	meals   int            // eaten for hunger
	slain   map[string]int // by kind of mob
	harm    map[string]int // HP lost, by kind of mob or other cause
	refusal string         // the latest, to explain a failure
}

func joinBot(t *testing.T, world engine.WorldState) *bot {
	b := &bot{t: t, world: world, slain: map[string]int{}, harm: map[string]int{}}
	require.True(t, b.send("join", ""))
	return b
}

// scriptFailure returns why a script failed in a request, or nil if none did.
func scriptFailure(result engine.Result) error {
	if result.Code() == "script_error" || result.Code() == "script_limit" {
		return result.Rejection
	}
	for _, event := range result.Events {
		if event.Failure != nil {
			return event.Failure
		}
	}
	return nil
}

// send waits for the pace of fair play, and reports whether the request succeeded. A rejection takes a tick too, so
// that a bot that is stuck runs out of patience.
func (b *bot) send(kind, fields string, values ...any) bool {
	if fields != "" {
		fields = ", " + fmt.Sprintf(fields, values...)
	}
	text := fmt.Sprintf(`{"type": %q%s}`, kind, fields)
	for {
		var envelope engine.Envelope
		require.NoError(b.t, json.Unmarshal([]byte(text), &envelope))
		request, err := access.Caller{Player: botName}.Authorize(b.world.Rules(), &envelope)
		require.NoError(b.t, err)
		result := b.submit(request)
		if result.OK() {
			return true
		}
		b.wait(1)
		if result.Code() != "too_fast" {
			b.refusal = text + ": " + result.Rejection.Message
			return false
		}
	}
}

func (b *bot) sendAt(kind string, at engine.Cell, more string) bool {
	return b.send(kind, `"at": [%d, %d]%s`, at.X, at.Y, more)
}

func (b *bot) wait(ticks int) {
	for range ticks {
		b.submit(engine.Tick{})
	}
	if b.world.Ticks() > botPatience {
		b.t.Fatalf("stuck at %v with %v after %d deaths; last refused %s", b.cell(), b.me().ItemCounts(), b.deaths, b.refusal)
	}
}

func (b *bot) submit(request engine.Request) (own engine.Result) {
	b.world = b.world.Submit(engine.Origin{}, request, func(result engine.Result) {
		require.NoError(b.t, scriptFailure(result))
		if !result.FollowUp {
			own = result
		}
		for _, event := range result.Events {
			b.note(event)
		}
	})
	return own
}

// note runs while b.world is still the state before the request, which has the mobs that die in it.
func (b *bot) note(event engine.Event) {
	switch {
	case event.Name == "said":
		b.heard = append(b.heard, string(event.Describe().Field("text").(engine.String)))
	case event.Name == "death" && event.Target == botName:
		b.deaths++
	case event.Name == "death" && event.Agent != nil && event.Agent.By == botName:
		b.slain[b.kindOf(event.Target)]++
	case event.Name == "damage" && event.Target == botName:
		b.harm[cmp.Or(b.kindOf(event.Agent.By), event.Agent.Cause)] += event.Amount
	}
}

// kindOf returns "" for what is not a mob.
func (b *bot) kindOf(id string) string {
	entity, found := b.world.Entity(id)
	if !found {
		return ""
	}
	mob, isMob := entity.AsMob()
	if !isMob {
		return ""
	}
	return mob.Template().ID()
}

func (b *bot) me() engine.Player {
	player, _ := b.world.Player(botName)
	return player
}

func (b *bot) cell() engine.Cell { return b.me().Position().Cell() }
