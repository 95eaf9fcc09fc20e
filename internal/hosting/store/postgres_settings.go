package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// The keys of libpq that pgx does not know, and would take for settings of the database.
var (
	// idleKeys change nothing that matters to a client of one primary.
	idleKeys = []string{"client_encoding", "fallback_application_name", "gssdelegation", "gsslib", "load_balance_hosts", "sslcompression"}
	// refusedKeys ask for a check or a route that pgx lacks, so passing over them would be unsafe.
	refusedKeys = []string{"hostaddr", "replication", "requirepeer", "requiressl", "sslcrl", "sslcrldir", "sslkeylogfile"}
)

// parameters are the keys of a URL that pgx has left.
type parameters map[string]string

func (p parameters) take(key string) string {
	defer delete(p, key)
	return p[key]
}

func newConnector(location string) (*connector, error) {
	config, err := parsePostgres(location)
	if err != nil {
		return nil, err
	}
	given := parameters(config.RuntimeParams)
	// A pooler refuses start-up parameters that it does not know, so all the others are set after connecting.
	config.RuntimeParams = map[string]string{"application_name": cmp.Or(given.take("application_name"), "sandboxctl")}
	if options := given.take("options"); options != "" {
		config.RuntimeParams["options"] = options
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 3*time.Second)
	if config.ValidateConnect == nil && len(hosts(config)) > 1 { // or else a standby that answers first would be kept
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	if err := cmp.Or(given.takeKeepalives(config), given.takeTLSVersions(config), given.takeUnsupported()); err != nil {
		return nil, err
	}
	return &connector{config: config, ready: sessionSettings(given).apply, sockets: map[*socket]address{}}, nil
}

func (p parameters) takeKeepalives(config *pgx.ConnConfig) (err error) {
	number := func(key, usual string) int {
		value, failure := strconv.ParseUint(cmp.Or(p.take(key), usual), 10, 15)
		if failure != nil {
			err = fmt.Errorf("the URL's %s must be a whole number from 0 to 32767", key)
		}
		return int(value)
	}
	dialer := &net.Dialer{KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable:   number("keepalives", "1") != 0,
		Idle:     time.Duration(number("keepalives_idle", "0")) * time.Second,
		Interval: time.Duration(number("keepalives_interval", "0")) * time.Second,
		Count:    number("keepalives_count", "0"),
	}}
	config.DialFunc = dialer.DialContext
	return err
}

func (p parameters) takeTLSVersions(config *pgx.ConnConfig) error {
	versions := map[string]uint16{"": 0, "TLSv1": tls.VersionTLS10, "TLSv1.1": tls.VersionTLS11, "TLSv1.2": tls.VersionTLS12, "TLSv1.3": tls.VersionTLS13}
	lowest, knownLowest := versions[p.take("ssl_min_protocol_version")]
	highest, knownHighest := versions[p.take("ssl_max_protocol_version")]
	if !knownLowest || !knownHighest {
		return fmt.Errorf("the URL's ssl_min_protocol_version and ssl_max_protocol_version must be such as %q", "TLSv1.3")
	}
	for _, target := range targets(config) {
		if target.TLSConfig != nil {
			target.TLSConfig.MinVersion, target.TLSConfig.MaxVersion = lowest, highest
		}
	}
	return nil
}

func (p parameters) takeUnsupported() error {
	for _, key := range idleKeys {
		delete(p, key)
	}
	for _, key := range refusedKeys {
		if p.take(key) != "" {
			return fmt.Errorf("the URL's %s is not supported; take it out", key)
		}
	}
	if mode := p.take("gssencmode"); mode != "" && mode != "disable" && mode != "prefer" {
		return fmt.Errorf("the URL's gssencmode=%s is not supported; encrypt with sslmode", mode)
	}
	return nil
}

// sessionSettings adds what the store needs to the settings that the URL gives.
func sessionSettings(given parameters) parameters {
	// A server that the network loses in the middle of a statement must not keep its successor waiting for a lock.
	settings := parameters{"tcp_keepalives_idle": "3", "tcp_keepalives_interval": "1", "tcp_keepalives_count": "3"}
	maps.Copy(settings, given)
	// Nor must one that freezes inside a transaction. A session counts as idle until its next message has
	// wholly arrived, so nothing large may be sent inside one.
	settings["idle_in_transaction_session_timeout"] = "2000"
	// A statement that has waited for a row must check its condition again, and not fail.
	settings["default_transaction_isolation"] = "read committed"
	return settings
}

func (p parameters) apply(ctx context.Context, conn *pgx.Conn) error {
	names := slices.Sorted(maps.Keys(p))
	values := column(names, func(name string) string { return p[name] })
	_, err := conn.Exec(ctx, `SELECT set_config(name, value, FALSE) FROM unnest($1::TEXT[], $2::TEXT[]) AS s (name, value)`, pgx.QueryExecModeExec, names, values)
	return err
}
