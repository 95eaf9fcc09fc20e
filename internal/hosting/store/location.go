package store

import (
	"errors"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// meantForPostgres matches a mistyped URL, and libpq's "key=value" form. Taken as a folder, either would put a password in its name.
var meantForPostgres = regexp.MustCompile(`(?i)^\s*postgres(ql)?:|(^|\s)(host|dbname|password)\s*=`)

// postgresURL matches a URL in which it is plain where any password is. Its groups are all but that and the query.
var postgresURL = regexp.MustCompile(`^(postgres(?:ql)?://)(?:([^:@/?]*)(?::[^@/?]*)?(@))?([^@?]*)(?:\?[^@]*)?$`)

// IsPostgres reports whether a store's location is a PostgreSQL URL.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Redacted returns a store's location without any password.
func Redacted(location string) string {
	switch {
	case postgresURL.MatchString(location):
		return postgresURL.ReplaceAllString(location, "$1$2$3$4")
	case meantForPostgres.MatchString(location):
		return "postgres://..."
	}
	if scheme, _, isURL := strings.Cut(location, "://"); isURL {
		return scheme + "://..."
	}
	return location
}

func parsePostgres(location string) (*pgx.ConnConfig, error) {
	if !postgresURL.MatchString(location) {
		return nil, errors.New(`the URL is malformed; in a name or a password, write "@" as %40, "/" as %2F and "?" as %3F`)
	}
	config, err := pgx.ParseConfig(location)
	if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		failure.ConnString = "the URL"
		return nil, errors.New(strings.ReplaceAll(failure.Error(), "`the URL`", "the URL"))
	}
	return config, err
}
