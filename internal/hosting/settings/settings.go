// Package settings holds the defaults and the limits of a server's settings, which the command line's
// flags and server.Config share. Each check is given the name that its caller knows the setting by.
package settings

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// The defaults.
const (
	Address        = "127.0.0.1:7777"
	DataFolder     = "sandbox-data"
	TickRate       = 20  // a second
	PlayerRate     = 100 // requests a second
	MaxConnections = 10_000
	Lease          = 5 * time.Second
	Grace          = 10 * time.Second // for a seated player to connect again
)

// CheckTickRate refuses a rate that the clock cannot keep.
func CheckTickRate(name string, rate float64) error {
	if rate == 0 || (rate >= 0.001 && rate <= 1000) {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be 0, or from 0.001 to 1000", name, rate)
}

// CheckPlayerRate refuses a rate of requests that is out of range.
func CheckPlayerRate(name string, rate float64) error {
	if rate >= 1 && rate <= 1e6 {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from 1 to 1000000", name, rate)
}

// CheckConnections refuses a limit that lets nobody in.
func CheckConnections(name string, limit int) error {
	if limit >= 1 {
		return nil
	}
	return fmt.Errorf("%s is %d; it must be at least 1", name, limit)
}

// CheckLease refuses a lease too short to be renewed in time.
func CheckLease(name string, lease time.Duration) error {
	if lease >= 500*time.Millisecond {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be at least 500ms", name, lease)
}

// CheckGrace refuses a time in which nobody could connect again.
func CheckGrace(name string, grace time.Duration) error {
	if grace >= 100*time.Millisecond {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be at least 100ms", name, grace)
}

// CheckMemory refuses a budget that no server could work in.
func CheckMemory(name string, bytes int64) error {
	const least = 32 << 20
	if bytes >= least {
		return nil
	}
	return fmt.Errorf("%s is %d bytes; it must be at least 32 MiB", name, bytes)
}

// ParseOrigin is [ParseSite] that also takes "*".
func ParseOrigin(text string) (string, error) {
	if text == "*" {
		return text, nil
	}
	return ParseSite(text)
}

// ParseSite takes the URL of a site's root, and returns it as an Origin header would give it.
func ParseSite(text string) (string, error) {
	site, path, err := SplitURL(text)
	if err == nil && path != "" {
		return "", errSite
	}
	return site, err
}

var errSite = errors.New("give a scheme, a host and any port, as in https://example.org:8443")

// SplitURL takes an HTTP URL that has no more than a site and a path. It drops a final slash.
func SplitURL(text string) (site, path string, err error) {
	parsed, err := url.Parse(strings.TrimSuffix(text, "/"))
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return "", "", errSite
	}
	site = parsed.Scheme + "://" + parsed.Host
	if parsed.String() != site+parsed.EscapedPath() {
		return "", "", errSite
	}
	return site, parsed.EscapedPath(), nil
}
