package client

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A server pings a terminal's stream every 1.5 seconds, so one that is silent for this long is shown as lost.
	quietLimit = 3500 * time.Millisecond
	// clientSilence is how long such a stream may be silent before it is opened again.
	clientSilence = 10 * time.Second
)

// A line is a terminal's stream. It keeps the player's seat, and tells when to draw again.
type line struct {
	news    chan struct{} // receives when there is something new to show
	settled chan struct{} // closed once the stream has opened, or has been refused for good
	settle  func()

	opened   atomic.Bool // at some time
	lost     atomic.Bool
	older    atomic.Bool // the server is of a release that keeps no seats
	unseated atomic.Bool // the stream opened again after the server had got the player up
}

// openLine follows the world until the context ends, or the server refuses for good.
func (c *Client) openLine(ctx context.Context, query url.Values) *line {
	l := &line{news: make(chan struct{}, 1), settled: make(chan struct{})}
	l.settle = sync.OnceFunc(func() { close(l.settled) })
	go func() {
		defer l.settle()
		defer signal(l.news) // the redraw meets the same refusal, and reports it
		err := l.follow(ctx, c, query)
		for ctx.Err() == nil {
			switch status := Status(err); {
			case status == http.StatusBadRequest && strings.Contains(err.Error(), "unknown parameter") && !l.older.Swap(true):
				query = url.Values{}
			case slices.Contains([]int{http.StatusNotFound, http.StatusConflict, http.StatusGone}, status):
				l.settle()
				signal(l.news)
				time.Sleep(time.Second) // the world's history may be another now, so start from its present
			default:
				return
			}
			err = l.follow(ctx, c, query)
		}
	}()
	return l
}

func (l *line) follow(ctx context.Context, c *Client, query url.Values) error {
	show := func(lost bool) {
		if l.lost.Swap(lost) != lost {
			signal(l.news)
		}
	}
	silence := maxSilence
	quiet := maxSilence
	if query.Has("client") {
		silence = clientSilence
		quiet = quietLimit
	}
	watchdog := time.AfterFunc(quiet, func() { show(true) })
	defer watchdog.Stop()
	left := false // by the player's own wish, or the game's
	return c.follow(ctx, query, silence, func(m *message) {
		watchdog.Reset(quiet)
		show(false)
		switch m.Type {
		case "hello":
			again := l.opened.Swap(true)
			if again && !m.Seated && !left {
				l.unseated.Store(true)
				signal(l.news)
			}
			l.settle()
		case "update":
			if len(m.You) > 0 {
				left = m.You.Kind() == 'n'
			}
			signal(l.news)
		}
	})
}
