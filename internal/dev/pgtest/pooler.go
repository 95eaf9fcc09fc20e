package pgtest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Pooled runs PgBouncer in session mode until the test ends, and returns a database's URL through it.
func Pooled(t testing.TB, database string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil {
		require.Empty(t, os.Getenv("SANDBOXCTL_REQUIRE_TOOLS"), "PgBouncer is required")
		t.Skip("PgBouncer is not installed")
	}
	location, err := url.Parse(database)
	require.NoError(t, err)
	address := freeAddress(t)
	cmd := exec.Command(program, "pgbouncer.ini")
	cmd.Dir = writePoolerFiles(t, location, address)
	account, err := findAccount(cmd.Dir, filepath.Join(cmd.Dir, "pgbouncer.ini"), filepath.Join(cmd.Dir, "users"))
	require.NoError(t, err)
	confine(cmd, account)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
	})
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, time.Minute, 10*time.Millisecond, "PgBouncer did not start")
	location.Host = address
	return location.String()
}

func writePoolerFiles(t testing.TB, database *url.URL, address string) (folder string) {
	folder, err := os.MkdirTemp("", "pgtest") // a test's own folder is closed to other users
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	host, port, _ := net.SplitHostPort(address)
	password, _ := database.User.Password()
	for name, text := range map[string]string{
		"users": fmt.Sprintf("%q %q\n", database.User.Username(), password),
		"pgbouncer.ini": fmt.Sprintf(`[databases]
* = host=%s port=%s
[pgbouncer]
listen_addr = %s
listen_port = %s
unix_socket_dir =
pool_mode = session
auth_type = scram-sha-256
auth_file = users
`, database.Hostname(), database.Port(), host, port),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}
