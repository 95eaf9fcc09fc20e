package server_test

import (
	"bytes"
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/server"
)

// A closedListener has an address, and takes no connections.
type closedListener struct{ ip string }

func (closedListener) Accept() (net.Conn, error) { return nil, net.ErrClosed }
func (closedListener) Close() error              { return nil }
func (l closedListener) Addr() net.Addr          { return &net.TCPAddr{IP: net.ParseIP(l.ip)} }

func TestServingBeyondLoopbackWithoutFairPlayIsWarnedOf(t *testing.T) {
	for ip, warns := range map[string]bool{"127.0.0.1": false, "::1": false, "0.0.0.0": true} {
		var log bytes.Buffer
		s, err := server.Open(t.Context(), server.Config{Store: t.TempDir(), Log: slog.New(slog.NewTextHandler(&log, nil))})
		require.NoError(t, err)
		require.ErrorIs(t, s.Serve(closedListener{ip}), net.ErrClosed)
		require.NoError(t, s.Close())
		assert.Equal(t, warns, strings.Contains(log.String(), "--set fair_play=true"), ip)
	}
}
