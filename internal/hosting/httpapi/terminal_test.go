package httpapi_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

const unanswered = "no answer from the server"

// A terminal plays the block game through a link that can fail.
type terminal struct {
	*client.Game
	t    *testing.T
	link *pgtest.Link
	said string
}

func openTerminal(t *testing.T, s *servertest.Server, token, player string) *terminal {
	link := pgtest.NewLink(t, strings.TrimPrefix(s.URL, "http://"))
	c, err := client.New(link.Address + "/#world=main&token=" + token)
	require.NoError(t, err)
	me, err := c.Me(t.Context())
	require.NoError(t, err)
	term := &terminal{Game: c.Sit(t.Context(), me, player), t: t, link: link}
	term.title(console.Input{Start: true})
	return term
}

func (term *terminal) title(input console.Input) string {
	frame, err := term.Handle(input)
	require.NoError(term.t, err)
	for _, text := range frame.Said {
		term.said += text.String() + "\n"
	}
	return frame.Title
}

func (term *terminal) awaitConnection() {
	await(term.t, "the title is plain again", func() bool { return !strings.Contains(term.title(console.Input{}), unanswered) })
}

func TestATerminalRidesThroughARestartAndLeavesWhenItQuits(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, never)
	term := openTerminal(t, s, s.Token("main", "ada"), "")
	s.Kill()
	assert.Contains(t, term.title(console.Input{Key: "right"}), unanswered)
	s.Start()
	term.awaitConnection()
	matches(t, `{"results": [{"output": {"at": [21, 8]}}]}`, s.OK(post, `{"type": "inspect", "target": "ada"}`).Body)
	require.NoError(t, term.GetUp())
	matches(t, `{"paused": true, "players": []}`, s.OK("GET "+world, "").Body)
}

func TestATerminalSaysWhatASilentCutHoldsUp(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, never)
	term := openTerminal(t, s, s.Token("main", "ada"), "")
	term.awaitConnection()
	term.link.Stall()
	assert.Contains(t, term.title(console.Input{Key: "right"}), unanswered+"; trying again; 1 input waiting")
	term.title(console.Input{Key: "right"})
	assert.Contains(t, term.title(console.Input{Key: "right"}), "1 input waiting; 2 not sent")
	term.link.Mend()
	term.awaitConnection()
	assert.Contains(t, term.said, "not sent while it was away: 2.")
	matches(t, `{"results": [{"output": {"at": [21, 8]}}]}`, s.OK(post, `{"type": "inspect", "target": "ada"}`).Body)

	term.link.Stall() // and now nobody presses a key
	for title := ""; !strings.Contains(title, unanswered); title = term.title(console.Input{}) {
		<-term.Changed()
	}
}

func TestATerminalSitsDownAgainAfterALongCut(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, brief)
	term := openTerminal(t, s, s.Token("main", "ada"), "")
	term.link.Cut()
	awaitLeaving(t, s, "ada")
	term.link.Mend()
	await(t, "ada is back", func() bool {
		term.title(console.Input{})
		return len(playersIn(t, s)) == 1
	})
}

func TestOnlyTheLastTerminalToQuitLeaves(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, never)
	token := s.Token("main", "ada")
	first, second := openTerminal(t, s, token, ""), openTerminal(t, s, token, "ada")
	standIn, own := openTerminal(t, s, operator, "ada"), openTerminal(t, s, operator, "")
	assert.Equal(t, []string{"ada", "player"}, playersIn(t, s))
	await(t, "both are connected", func() bool { return listed(t, s, "ada").Connections == 2 })
	standIn.title(console.Input{Line: new(`{"type": "tick"}`)})
	standIn.awaitConnection()
	assert.Contains(t, standIn.said, "tick is for the operator")

	for _, term := range []*terminal{standIn, own, first} {
		require.NoError(t, term.GetUp())
	}
	assert.Equal(t, []string{"ada"}, playersIn(t, s))
	first.link.Cut()
	await(t, "the first has gone", func() bool { return listed(t, s, "ada").Connections == 1 })
	require.NoError(t, second.GetUp())
	assert.Empty(t, playersIn(t, s))
}
