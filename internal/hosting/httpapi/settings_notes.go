package httpapi

import (
	"context"
	"net"
	"strings"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// noteUnmetSettings says which of the settings for new worlds the stored default world does not have.
func (s *Server) noteUnmetSettings(ctx context.Context) {
	settings := s.options.Content.Settings
	if len(settings) == 0 {
		return
	}
	w, err := s.host.World(ctx, wire.DefaultWorld)
	if err != nil {
		return
	}
	unmet := launch.Unmet(settings, w.Feed().Latest().World)
	if len(unmet) > 0 {
		s.log.Warn("--set is only for new worlds, and in this stored one "+strings.Join(unmet, ", and "), "world", w.Name)
	}
}

// noteConduct warns of the worlds whose setting fair_play does not suit the server.
func (s *Server) noteConduct(address net.Addr) {
	tcp, isTCP := address.(*net.TCPAddr)
	exposed := isTCP && !tcp.IP.IsLoopback()
	_, _ = s.host.World(context.Background(), wire.DefaultWorld) // opens it, unless it is gone or another server's
	for _, w := range s.host.Open() {
		s.noteConductOf(w, exposed)
	}
}

func (s *Server) noteConductOf(w *host.World, exposed bool) {
	state := w.Feed().Latest()
	fair := state.World.Conduct().FairPlay
	console := state.Packs.Console.Pack
	switch {
	case fair && s.host.TickRate == 0:
		s.log.Warn("fair_play measures the pace in ticks, and the tick rate is 0, so players will soon be stuck until the operator sends ticks", "world", w.Name)
	case !fair && exposed && (console == "" || console == content.Name):
		s.log.Warn("the server listens beyond loopback without fair play, so a player's own program can move and hit at any pace, "+
			"and reach through walls; start a new world with --set fair_play=true", "world", w.Name)
	}
}
