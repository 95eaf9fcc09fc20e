package httpapi_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A limit on the size of files makes the kernel refuse SQLite's writes, as a full disk does.
func TestAFullDiskAcknowledgesNothingAndIsSurvived(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	limitFiles := func(bytes uint64) {
		require.NoError(t, unix.Prlimit(s.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	l := startLoad(t, s.URL)
	l.await(t, &l.acknowledged, 100)

	limitFiles(1)
	l.await(t, &l.failed, 50)
	r := s.As(operator, post, `{"type": "count", "name": "while full"}`)
	refused(t, r, 503, "unavailable")
	assert.Equal(t, "1", r.Header.Get("Retry-After"))
	refused(t, s.As("", "GET /healthz", ""), 503, "cannot commit")

	limitFiles(unix.RLIM_INFINITY)
	l.await(t, &l.acknowledged, 100)
	assert.Equal(t, l.finish(), counts(t, s))
	assert.Eventually(t, func() bool { return s.As("", "GET /healthz", "").Status == 200 }, patience, 10*time.Millisecond)
	replaysExactly(t, s)
}
