package games_test

import (
	"encoding/json"
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

const (
	gwentstonePlay = "play --game gwentstone"
	gwentstoneCard = `{"mana": 1, "attackDamage": 30, "health": 2, "description": "Loud", "colors": [], "name": "Berserker"}`
)

// gwentstoneInput has one game, whose actions start on line 10. Each deck is so many of gwentstoneCard.
func gwentstoneInput(cards int, actions ...string) string {
	return fmt.Sprintf(`{
"playerOneDecks": {"nrCardsInDeck": %d, "nrDecks": 1, "decks": [[%s]]},
"playerTwoDecks": {"nrCardsInDeck": %[1]d, "nrDecks": 1, "decks": [[%[2]s]]},
"games": [{"startGame": {
  "playerOneDeckIdx": 0, "playerTwoDeckIdx": 0, "startingPlayer": 2,
  "shuffleSeed": -9223372036854775803,
  "playerOneHero": {"mana": 2, "description": "", "colors": [], "name": "Lord Royce"},
  "playerTwoHero": {"mana": 2, "description": "", "colors": [], "name": "King Mudface"}},
"actions": [
%s]}]}`, cards, strings.Repeat(gwentstoneCard+",", cards-1)+gwentstoneCard, strings.Join(actions, ",\n"))
}

func gwentstonePlayFile(t *testing.T, text string) testkit.Outcome {
	t.Helper()
	testkit.Enter(t, testkit.Files{"in.json": text})
	return testkit.Run("", gwentstonePlay+" in.json")
}

func TestGwentstoneMatchesTheCoursesOutputs(t *testing.T) {
	const data = "../../shared/data/gwentstone"
	inputs, err := filepath.Glob(data + "/input/*.json")
	require.NoError(t, err)
	if len(inputs) == 0 {
		t.Skip("the course's tests are not at " + data)
	}
	require.Len(t, inputs, 16)
	for _, input := range inputs {
		got := testkit.Run("", gwentstonePlay+" "+input)
		assert.JSONEq(t, testkit.ReadFile(t, data+"/ref/ref_"+filepath.Base(input)), got.OK(t), input)
		assert.Empty(t, got.Stderr)
	}
}

func TestGwentstonePrintsOnlyWhatTheRulesPrint(t *testing.T) {
	input := gwentstoneInput(1,
		`{"command": "useHeroAbility", "affectedRow": 0}`,
		`{"command": "concede"}`, `{"command": "new_game"}`, `{"command": "PLACECARD", "handIdx": 0}`,
		`{"command": "placeCard", "handIdx": 7}`, `{"command": "getPlayerMana", "playerIdx": 3}`,
		`{"command": "getCardsInHand", "playerIdx": 2, "actor": "1", "type": "tick"}`,
		`{"command": "placeCard", "handIdx": 0}`,
		`{"command": "useAttackHero", "cardAttacker": {"x": 0, "y": 0}}`,
		`{"command": "useAttackHero", "cardAttacker": {"x": 0, "y": 0}}`,
		`{"command": "getFrozenCardsOnTable"}`, `{"command": "getPlayerTwoWins"}`)
	want := `[
		{"command": "useHeroAbility", "affectedRow": 0, "error": "Not enough mana to use hero's ability."},
		{"command": "getCardsInHand", "playerIdx": 2, "output": [` + gwentstoneCard + `]},
		{"gameEnded": "Player two killed the enemy hero."},
		{"command": "getFrozenCardsOnTable", "output": []},
		{"command": "getPlayerTwoWins", "output": 1}]`
	assert.JSONEq(t, want, gwentstonePlayFile(t, input).OK(t))
	assert.JSONEq(t, want, gwentstonePlayFile(t, "\ufeff"+strings.ReplaceAll(input, "\n", "\r\n")).OK(t))
	assert.JSONEq(t, "[]", gwentstonePlayFile(t, gwentstoneInput(1)).OK(t))
}

func TestGwentstonePlaysALongFile(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	const rounds, cards = 2500, 60
	round := `{"command": "endPlayerTurn"}, {"command": "endPlayerTurn"},
		{"command": "getCardsInHand", "playerIdx": 1}, {"command": "getPlayerMana", "playerIdx": 1}`
	printed := gwentstonePlayFile(t, gwentstoneInput(cards, strings.Repeat(round+",", rounds-1)+round)).OK(t)
	assert.Greater(t, len(printed), 10<<20)

	var entries []struct{ Output json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(printed), &entries))
	require.Len(t, entries, 2*rounds)
	assert.Equal(t, cards, strings.Count(string(entries[2*rounds-2].Output), "Berserker"))
	assert.Equal(t, fmt.Sprint(55+10*(rounds+1-10)), string(entries[2*rounds-1].Output))
}

func TestGwentstoneRefusesAMalformedFile(t *testing.T) {
	good := gwentstoneInput(1, `{"command": "getPlayerTurn"}`, `{"command": "useAttackHero", "cardAttacker": {"x": 0, "y": 0}}`)
	for _, c := range []struct{ from, to, want string }{
		{good, "", "in.json:1: "},
		{good, "[1]", "in.json:1: the input is a list; it must be an object"},
		{`"actions": [`, `"actions": [,`, "in.json:9: "},
		{`"games"`, `"game"`, "in.json:1: games is missing; it must be a list"},
		{`"decks": [[`, `"decks": [7, [`, "in.json:2: playerOneDecks.decks[0] is 7; it must be a list"},
		{`"Berserker"`, `"Bard"`, `in.json:2: playerOneDecks.decks[0][0].name is "Bard"; it must be one of Berserker, `},
		{`"colors": []`, `"colors": [null]`, "in.json:2: playerOneDecks.decks[0][0].colors[0] is null; it must be a string"},
		{`"playerTwoDeckIdx": 0`, `"playerTwoDeckIdx": 1`, "in.json:5: games[0].startGame.playerTwoDeckIdx is 1; "},
		{"-9223372036854775803", "0.5", "in.json:6: games[0].startGame.shuffleSeed is 0.5; it must be a whole number"},
		{`"King Mudface"`, "3", "in.json:8: games[0].startGame.playerTwoHero.name is 3; "},
		{`"command": "useAttackHero", `, "", "in.json:11: games[0].actions[1].command is missing"},
		{`"y": 0`, `"y": "0"`, `in.json:11: games[0].actions[1].cardAttacker.y is "0"; it must be a whole number`},
	} {
		got := gwentstonePlayFile(t, strings.Replace(good, c.from, c.to, 1))
		got.Refused(t, c.want)
		assert.Empty(t, got.Stdout, c.want)
	}
}

// gwentstoneRound is both players' turns, played blindly: a card, and then some minions at a tank or the hero.
const gwentstoneRound = "1\nc1 hero\nc1 b1\nc2 hero\nc2 b1\nd1 hero\nd1 b1\nd2 hero\nd2 b1\nend\n" +
	"1\nb1 hero\nb1 c1\na1 hero\na1 c1\nend\n"

func TestGwentstoneEndsAlikeWhenResumed(t *testing.T) {
	testkit.Enter(t, nil)
	half := strings.Repeat(gwentstoneRound, 4)
	whole := testkit.Run("deal\n"+half+half, gwentstonePlay+" --seed 1 --save whole.json").OK(t)
	assert.Regexp(t, `Player \d wins in round \d+`, whole)

	first := testkit.Run("deal\n"+half, gwentstonePlay+" --seed 1 --save parts.json").OK(t)
	assert.NotContains(t, first, "wins")
	testkit.Run(half, "play --save parts.json").OK(t)
	assert.Equal(t, testkit.ReadFile(t, "whole.json"), testkit.ReadFile(t, "parts.json"))
}

func TestGwentstoneExplainsBadLines(t *testing.T) {
	lines := "c1\ndeck 1 tea\ndeal\ndance\nc1 b1\nuse\n9\npower\ndeal\nEND\n"
	printed := testkit.Run(lines, gwentstonePlay+" --seed 1").OK(t)
	for _, want := range []string{
		"No game is under way.", "Name a player and a deck", `"dance" is not a command.`, "There is no minion at c1.",
		"Name a minion by its place", "There is no such card", "Not enough mana", "concede this game first", "Player 2's turn",
	} {
		assert.Contains(t, printed, want)
	}
	assert.Equal(t, printed, testkit.Run("\ufeff"+strings.ReplaceAll(lines, "\n", "\r\n"), gwentstonePlay+" --seed 1").OK(t))
}

func TestGwentstoneTakesOverridesAndWordByWordMoves(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"duel/pack.toml":       `depends = ["gwentstone"]`,
		"duel/data/rules.toml": "hero_health = 7",
		"duel/data/decks.toml": `[twins]
			description = "Two of a kind"
			colors = []
			cards.Miraj = { count = 2, mana = 1, attackDamage = 7, health = 1, description = "" }`,
	})
	printed := testkit.Run("deck 1 twin\ndeck 2 twin\ndeal\n1\ne\n1\ne\nc1\nuse c1\nb1\ne\npower\nb\nb1\nhero\n",
		gwentstonePlay+" --pack duel").OK(t)
	for _, want := range []string{
		"King Mudface aims at: [a] [b] or", "Miraj attacks: [b1] [hero] or", "Miraj works on Miraj, now 7/1.",
		"Player 2 wins in round 2, with King Mudface at 7 hp",
	} {
		assert.Contains(t, printed, want)
	}
}

// A gwentstoneGuest is someone at a console of a shared world. As on a server, their requests get an actor.
type gwentstoneGuest struct {
	*terminal.Local
	seat  console.Seat
	state engine.Table
}

func (g *gwentstoneGuest) Submit(request *engine.Envelope) ([]engine.Result, error) {
	if !g.seat.Operator {
		request.FillActor(g.World().Rules(), g.seat.Player)
	}
	return g.Local.Submit(request)
}

// types returns the screen after a line.
func (g *gwentstoneGuest) types(t *testing.T, line string) string {
	t.Helper()
	frame, err := g.seat.Handle(console.Input{Line: &line, State: g.state})
	require.NoError(t, err)
	require.Zero(t, frame.Faults, frame.Said)
	g.state = frame.State
	return screen.Draw(frame.Screen, frame.Said, image.Pt(80, 24)).String()
}

// gwentstoneTable opens a world, and returns a function that gives a console to a player or to the operator "host".
func gwentstoneTable(t *testing.T) func(player string) *gwentstoneGuest {
	s, problems, err := launch.Open(launch.Options{Game: "gwentstone"})
	require.NoError(t, err)
	require.Empty(t, problems)
	world := terminal.NewLocal(&s.Packs.Console, s.World, "host")
	return func(player string) *gwentstoneGuest {
		g := &gwentstoneGuest{Local: world}
		g.seat = console.Seat{Console: &s.Packs.Console, Table: g, Player: player, Operator: player == "host", MaxRequests: 9}
		return g
	}
}

func TestGwentstoneShowsAHandOnlyToItsPlayer(t *testing.T) {
	guest := gwentstoneTable(t)
	const hand = "[1] "
	ada, bob, eve, host := guest("ada"), guest("bob"), guest("eve"), guest("host")

	assert.Contains(t, ada.types(t, "sit 1"), "P1: ada [stand]")
	assert.Contains(t, ada.types(t, "deal"), hand)
	assert.Contains(t, bob.types(t, ""), "[sit 2]")
	assert.Contains(t, bob.types(t, "sit 2"), "Waiting for ada")
	assert.Contains(t, bob.types(t, "end"), "not your turn")
	assert.NotContains(t, eve.types(t, ""), hand)

	covered := host.types(t, "end")
	assert.Contains(t, covered, "bob, take the keyboard")
	assert.NotContains(t, covered, hand)
	assert.Contains(t, host.types(t, ""), hand)

	assert.Contains(t, bob.types(t, "concede"), "ada wins")
	assert.Contains(t, bob.types(t, "deal"), "[end]")
}

func TestGwentstoneAsksBeforeAButtonEndsAGame(t *testing.T) {
	guest := gwentstoneTable(t)
	ada, bob := guest("ada"), guest("bob")
	send := func(request string) {
		results, err := ada.Submit(testkit.Envelope(t, request))
		require.NoError(t, err)
		require.Nil(t, results[0].Rejection)
	}
	send(`{"type": "join"}`)
	ada.types(t, "sit")
	bob.types(t, "sit")
	assert.Contains(t, ada.types(t, "deal"), "[concede]")
	assert.Contains(t, bob.types(t, "concede?"), "Give this game to the other player?")
	assert.Contains(t, bob.types(t, "cancel"), "Waiting for ada. [cards] [concede]")

	send(`{"type": "leave"}`)
	assert.Contains(t, bob.types(t, ""), "ada has left")
	for range 2 {
		assert.Contains(t, bob.types(t, "deal"), "This game would count for nobody.")
	}
	assert.Contains(t, bob.types(t, "deal anyway"), "[end]")
}
