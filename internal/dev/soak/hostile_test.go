package soak_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

// longNote is made once, since the players' own work takes processors from the server.
var longNote = fmt.Sprintf(`{"type": "note", "text": %q}`, strings.Repeat("x", 900_000))

// A player misbehaves in one world. Whatever the server answers, they carry on.
type player struct {
	url, world, token string
	random            *rand.Rand
}

// Each is one round of a misbehaviour.
var misbehaviours = []struct {
	name string
	do   func(*player, context.Context)
}{
	{"flooder", (*player).flood}, {"hoarder", (*player).leaveRepliesUnread}, {"sleeper", (*player).stall},
	{"flapper", (*player).reconnect}, {"stranger", (*player).guess},
}

func (p *player) call(ctx context.Context, call, body string) {
	_, _ = servertest.Do(ctx, p.url, p.token, strings.Replace(call, " ", " /v1/worlds/"+p.world, 1), body)
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func (p *player) flood(ctx context.Context) {
	switch p.random.IntN(4) {
	case 0:
		p.call(ctx, "POST /requests", fmt.Sprintf(`{"type": "inspect", "repeat": 900, "request_id": %d}`, p.random.Int32()))
	case 1:
		p.call(ctx, "POST /requests", longNote)
	case 2:
		p.call(ctx, "GET /view?area=0,0,512,512", "")
	default:
		p.call(ctx, "POST /console", `{"start": true, "width": 200, "height": 60}`)
	}
	pause(ctx, 20*time.Millisecond)
}

func (p *player) leaveRepliesUnread(ctx context.Context) {
	p.call(ctx, "POST /requests", `{"type": "inspect", "target": "hoarder", "repeat": 900, "request_id": 1}`)
	body := strings.Repeat(`{"type": "inspect", "request_id": 1}`, 1+p.random.IntN(400))
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(p.url, "http://"))
	if err == nil {
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		time.AfterFunc(20*time.Second, func() { _ = conn.Close() })
		fmt.Fprintf(conn, "POST /v1/worlds/%s/requests HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", p.world, p.token, len(body), body)
	}
	pause(ctx, 200*time.Millisecond)
}

// stream stays for a time, and reads so many messages.
func (p *player) stream(ctx context.Context, query string, messages int, stay time.Duration) {
	header := http.Header{"Authorization": {"Bearer " + p.token}}
	conn, _, err := websocket.Dial(ctx, p.url+"/v1/worlds/"+p.world+"/events"+query, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial closes it
	if err == nil {
		defer conn.CloseNow()
		conn.SetReadLimit(-1)
	}
	for i := 0; i < messages && err == nil; i++ {
		_, _, err = conn.Read(ctx)
	}
	pause(ctx, stay)
}

func (p *player) stall(ctx context.Context) { p.stream(ctx, "", 1, 15*time.Second) }

func (p *player) reconnect(ctx context.Context) {
	p.stream(ctx, fmt.Sprint("?from=", p.random.IntN(50)), 2, 100*time.Millisecond)
}

func (p *player) guess(ctx context.Context) {
	p.token = fmt.Sprint(p.random.Uint64())
	p.call(ctx, "POST /requests", `{"type": "join"}`)
	pause(ctx, 10*time.Millisecond)
}
