// Package pgtest runs a real PostgreSQL on loopback, in a temporary folder, for tests and benchmarks.
// Where it is not installed they skip, or fail if SANDBOXCTL_REQUIRE_TOOLS is set.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// A Server is one PostgreSQL, with the process that last ran it.
type Server struct {
	programs, folder, address, password string

	settings []string
	account  *account
	cmd      *exec.Cmd
	exited   chan struct{}
}

// Start runs a server until the test ends. Settings are as in "fsync=on". That one is off unless it is given,
// which loses nothing while the machine stays up.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	s := start(t, settings)
	t.Cleanup(s.remove)
	return s
}

var shared struct {
	sync.Mutex
	server *Server
	users  int
}

// Database returns the URL of a new database, on a server that runs while any test has one there.
// Tests that ask before they call Parallel all share one server.
func Database(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.users == 0 {
		shared.server = start(t, nil)
	}
	shared.users++
	t.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		shared.users--
		if shared.users == 0 {
			shared.server.remove()
		}
	})
	return shared.server.Database(t)
}

func start(t testing.TB, settings []string) *Server {
	t.Helper()
	s := &Server{programs: findPrograms(t), password: rand.Text(), settings: settings}
	started := false
	var err error
	s.folder, err = os.MkdirTemp("", "pgtest") // a test's own folder is closed to other users
	require.NoError(t, err)
	defer func() {
		if !started {
			s.remove()
		}
	}()
	passwordFile := filepath.Join(s.folder, "password")
	require.NoError(t, os.WriteFile(passwordFile, []byte(s.password), 0o600))
	s.account, err = findAccount(s.folder, passwordFile)
	require.NoError(t, err)
	output, err := s.command("initdb", "-D", "data", "-U", "tester", "--pwfile", passwordFile, "-A", "scram-sha-256",
		"-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput()
	require.NoError(t, err, "%s", output)
	for range 3 { // somebody else may take the port first
		s.address = freeAddress(t)
		if s.launch(t) {
			started = true
			return s
		}
	}
	require.FailNow(t, "PostgreSQL did not start", s.log())
	return nil
}

func findPrograms(t testing.TB) string {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	found, err := exec.LookPath("initdb")
	if err != nil {
		require.Empty(t, os.Getenv("SANDBOXCTL_REQUIRE_TOOLS"), "PostgreSQL is required")
		t.Skip("PostgreSQL is not installed: there is no initdb in /usr/lib/postgresql or on PATH")
	}
	return filepath.Dir(found)
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.programs, program), args...)
	cmd.Dir = s.folder
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC"}
	confine(cmd, s.account)
	return cmd
}

// launch reports whether the server came up.
func (s *Server) launch(t testing.TB) bool {
	host, port, _ := net.SplitHostPort(s.address)
	args := []string{"-D", "data", "-h", host, "-p", port, "-k", ""}
	// With "mmap" even a server that is killed leaves nothing outside its folder.
	for _, setting := range append([]string{"fsync=off", "max_connections=300", "dynamic_shared_memory_type=mmap"}, s.settings...) {
		args = append(args, "-c", setting)
	}
	log, err := os.Create(filepath.Join(s.folder, "log"))
	require.NoError(t, err)
	defer log.Close()
	cmd := s.command("postgres", args...)
	exited := make(chan struct{})
	cmd.Stderr = log
	require.NoError(t, cmd.Start())
	s.cmd, s.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // its log says why
		close(exited)
	}()
	for started := time.Now(); !strings.Contains(s.log(), "ready to accept connections"); {
		require.Less(t, time.Since(started), 2*time.Minute, s.log())
		select {
		case <-exited:
			return false
		case <-time.After(10 * time.Millisecond):
		}
	}
	return true
}

func (s *Server) log() string {
	text, _ := os.ReadFile(filepath.Join(s.folder, "log")) // it is only ever shown or searched
	return string(text)
}

// Crash stops the server with no checkpoint and no farewell to its clients, and waits for all its processes.
func (s *Server) Crash() {
	if s.exited != nil {
		_ = s.cmd.Process.Signal(syscall.SIGQUIT) // it may have ended
		<-s.exited
	}
}

// Restart crashes the server if it is running, and returns once it has recovered at the same address.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Crash()
	require.True(t, s.launch(t), s.log())
}

func (s *Server) remove() {
	s.Crash()
	_ = os.RemoveAll(s.folder) // it is a temporary folder
}

// PID returns the ID of the process whose children all the server's others are.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Database returns the URL of a new, empty database.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	url := fmt.Sprintf("postgres://tester:%s@%s/%%s?sslmode=disable", s.password, s.address)
	conn := Connect(t, fmt.Sprintf(url, "postgres"))
	defer conn.Close(context.Background())
	_, err := conn.Exec(context.Background(), "CREATE DATABASE "+name)
	require.NoError(t, err)
	return fmt.Sprintf(url, name)
}

// Connect returns a connection for a test's own statements, which is closed when the test ends.
func Connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(context.Background(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}
