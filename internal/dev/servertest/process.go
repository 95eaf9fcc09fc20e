// Package servertest runs real server processes on loopback for tests and benchmarks.
package servertest

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/cli"
)

// Operator is the operator's token of every server that Start starts.
const Operator = "operator-token-of-the-tests"

// ActVariable makes a test binary whose TestMain is Main act as the program, if it is set.
const ActVariable = "SANDBOXCTL_TEST_AS_PROGRAM"

const capVariable = "SANDBOXCTL_TEST_MEMORY_CAP"

// Main is the TestMain of a package that calls Start. The test binary doubles as the program, so nothing has to be built.
func Main(m *testing.M) {
	if os.Getenv(ActVariable) != "" {
		if bytes, err := strconv.ParseUint(os.Getenv(capVariable), 10, 64); err == nil && bytes > 0 {
			capMemory(bytes)
		}
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// A Server is one address and data folder, with the process that last ran there.
type Server struct {
	URL    string
	Data   string
	Binary string // if it is not the test binary
	Cap    uint64 // bytes that Linux lets the process allocate, if not 0

	t      testing.TB
	args   []string
	log    *os.File
	cmd    *exec.Cmd
	exited chan struct{}
}

// New returns a server that has not started. Flags that are given again in args win.
func New(t testing.TB, args ...string) *Server {
	log, err := os.CreateTemp(t.TempDir(), "log")
	require.NoError(t, err)
	s := &Server{Data: t.TempDir(), t: t, args: args, log: log}
	t.Cleanup(func() {
		defer log.Close()
		s.Kill()
		assert.Empty(t, regexp.MustCompile(`(?s)(DATA RACE|panic|fatal error).{0,1000}`).FindString(s.Log()))
		if t.Failed() {
			text := s.Log()
			t.Logf("the log of %s ends:\n%s", s.URL, text[max(len(text)-4000, 0):])
		}
	})
	return s
}

// Start runs "serve" with a new data folder, a free port and no ticks, until the test ends.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	s := New(t, args...)
	s.Start()
	return s
}

// Start starts a process, at the same address as any before it, and waits until it listens.
func (s *Server) Start(more ...string) {
	s.t.Helper()
	_, address, _ := strings.Cut(s.URL, "://")
	s.cmd = exec.Command(cmp.Or(s.Binary, os.Args[0]),
		slices.Concat([]string{"serve", "--data", s.Data, "--listen", cmp.Or(address, "127.0.0.1:0"), "--tick-rate", "0"}, s.args, more)...)
	s.cmd.Env = append(os.Environ(), ActVariable+"=1", "SANDBOXCTL_TOKEN="+Operator, fmt.Sprint(capVariable, "=", s.Cap))
	s.cmd.Stderr = s.log
	dieWithParent(s.cmd)
	stdout, err := s.cmd.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, s.cmd.Start())
	line, _ := bufio.NewReader(stdout).ReadString('\n') // it is empty if the process ends first
	cmd := s.cmd
	exited := make(chan struct{})
	s.exited = exited
	go func() {
		_ = cmd.Wait() // Stop reads the status
		close(exited)
	}()
	url := regexp.MustCompile(`https?://[^/]+`).FindString(line)
	if url == "" {
		<-exited
		require.FailNow(s.t, "the server did not start", s.Log())
	}
	if s.URL == "" {
		s.URL = url
	}
}

// PID returns the process's ID.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Signal signals the process.
func (s *Server) Signal(signal os.Signal) { require.NoError(s.t, s.cmd.Process.Signal(signal)) }

// Kill ends the process with SIGKILL, if it is running.
func (s *Server) Kill() {
	if s.exited != nil {
		_ = s.cmd.Process.Kill() // it may have ended
		<-s.exited
	}
}

// Stop sends SIGTERM, and requires a clean exit.
func (s *Server) Stop() {
	s.t.Helper()
	s.Signal(syscall.SIGTERM)
	select {
	case <-s.exited:
		require.Zero(s.t, s.cmd.ProcessState.ExitCode(), s.Log())
	case <-time.After(2 * time.Minute):
		require.FailNow(s.t, "the server did not stop")
	}
}

// Log returns what all its processes have written to standard error.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.log.Name())
	assert.NoError(s.t, err)
	return string(text)
}
