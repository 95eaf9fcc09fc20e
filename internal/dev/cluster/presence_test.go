//go:build linux

package cluster

import (
	"slices"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

func TestTheNextOwnerGetsUpAPlayerWhoWasLostWithTheLast(t *testing.T) {
	c := newCluster(t, "--grace", "100ms").start(2, 1)
	owner, others := c.split()
	isIn := func() bool {
		return slices.Contains(servertest.Decode[wire.World](t, c.insist(others[0], "GET /v1/worlds/main", "")).Players, "ada")
	}
	conn, _, err := websocket.Dial(t.Context(), others[0].URL+"/v1/worlds/main/events?client=tab", nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	defer conn.CloseNow()
	require.NoError(t, conn.Write(t.Context(), websocket.MessageText, []byte(c.tokens["main"])))
	_, hello, err := conn.Read(t.Context())
	require.NoError(t, err)
	require.Contains(t, string(hello), `"hello"`)
	require.Equal(t, 200, c.ask(others[0], c.tokens["main"], "POST /v1/worlds/main/console", `{"start": true, "client": "tab"}`).Status)
	require.True(t, isIn())
	owner.Kill()
	c.await("ada to leave", func() bool { return !isIn() })
}
