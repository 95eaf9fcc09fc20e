package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// headStart is how long one address has to itself before the next is tried too.
const headStart = 300 * time.Millisecond

// A connector reaches a database that may have several addresses. pgx tries them one after another within the
// caller's deadline, so it never gets past one that is frozen. Here the attempts overlap.
type connector struct {
	config *pgx.ConnConfig
	ready  func(context.Context, *pgx.Conn) error // prepares a new session

	mu        sync.Mutex
	preferred address // the last that answered first
	sockets   map[*socket]address
}

// An address is one of those that a host's name stands for.
type address struct {
	host, ip string
	port     uint16
}

type attempt struct {
	address address
	conn    driver.Conn
	err     error
}

func (c *connector) Driver() driver.Driver { return stdlib.GetDefaultDriver() }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	waiting, failure := c.addresses(ctx)
	outcomes := make(chan attempt, len(waiting))
	for running := 0; running > 0 || len(waiting) > 0; {
		var next <-chan time.Time
		if len(waiting) > 0 {
			go func(to address) { outcomes <- c.try(context.WithoutCancel(ctx), to) }(waiting[0])
			waiting = waiting[1:]
			running++
			next = time.After(headStart)
		}
		select {
		case <-next:
		case <-ctx.Done():
			go c.settle(outcomes, running, false)
			return nil, ctx.Err()
		case outcome := <-outcomes:
			running--
			if outcome.err == nil {
				c.prefer(outcome.address)
				go c.settle(outcomes, running, true)
				return outcome.conn, nil
			}
			if _, answered := errors.AsType[*pgconn.PgError](failure); !answered { // what a database says tells the most
				failure = outcome.err
			}
		}
	}
	return nil, failure
}

// settle sees out the attempts that nobody waits for. If an address stays silent while another answers, calls that
// still wait on it are ended, since not all of them have a deadline.
func (c *connector) settle(outcomes <-chan attempt, running int, anotherAnswered bool) {
	for range running {
		switch late := <-outcomes; {
		case late.err == nil:
			_ = late.conn.Close() // it was never used
		case anotherAnswered && (pgconn.Timeout(late.err) || errors.Is(late.err, context.DeadlineExceeded)):
			c.sever(late.address)
		}
	}
}

// targets are a configuration's hosts. Each may be there twice, with TLS and without.
func targets(config *pgx.ConnConfig) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
}

func hosts(config *pgx.ConnConfig) (all []address) {
	for _, target := range targets(config) {
		all = append(all, address{host: target.Host, port: target.Port})
	}
	return slices.Compact(all)
}

// addresses returns those that can be found, with the preferred one first, and why any other cannot.
func (c *connector) addresses(ctx context.Context) (all []address, failure error) {
	for _, to := range hosts(c.config) {
		if network, _ := pgconn.NetworkAddress(to.host, to.port); network == "unix" {
			all = append(all, to)
			continue
		}
		ips, err := c.config.LookupFunc(ctx, to.host)
		failure = cmp.Or(err, failure)
		for _, ip := range ips {
			all = append(all, address{to.host, ip, to.port})
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	first := max(slices.Index(all, c.preferred), 0)
	return slices.Concat(all[first:], all[:first]), failure
}

func (c *connector) prefer(to address) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.preferred = to
}

func (c *connector) try(ctx context.Context, to address) attempt {
	ctx, cancel := context.WithTimeout(ctx, c.config.ConnectTimeout)
	defer cancel()
	config := c.config.Copy()
	own := slices.DeleteFunc(targets(config), func(t *pgconn.FallbackConfig) bool { return t.Host != to.host || t.Port != to.port })
	config.Host, config.Port = to.host, to.port
	config.TLSConfig, config.Fallbacks = own[0].TLSConfig, own[1:]
	config.LookupFunc = func(context.Context, string) ([]string, error) { return []string{to.ip}, nil }
	config.DialFunc = func(ctx context.Context, network, name string) (net.Conn, error) {
		conn, err := c.config.DialFunc(ctx, network, name)
		if err != nil {
			return nil, err
		}
		return c.track(conn, to), nil
	}
	conn, err := stdlib.GetConnector(*config).Connect(ctx)
	if err != nil {
		return attempt{to, nil, err}
	}
	if err := c.ready(ctx, conn.(*stdlib.Conn).Conn()); err != nil {
		_ = conn.Close() // the first error says more
		return attempt{to, nil, err}
	}
	return attempt{to, conn, nil}
}

// A socket is known to its connector while it is open.
type socket struct {
	net.Conn
	connector *connector
}

func (c *connector) track(conn net.Conn, to address) *socket {
	s := &socket{conn, c}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sockets[s] = to
	return s
}

func (s *socket) Close() error {
	s.connector.mu.Lock()
	delete(s.connector.sockets, s)
	s.connector.mu.Unlock()
	return s.Conn.Close()
}

func (c *connector) sever(silent address) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for s, to := range c.sockets {
		if to == silent {
			_ = s.Conn.Close() // whoever uses it gets the error
		}
	}
}
