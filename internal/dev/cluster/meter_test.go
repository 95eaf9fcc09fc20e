//go:build linux

package cluster

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

// rate runs workers for a second. Each calls its step until that fails, and the result is steps a second.
func rate(b *testing.B, workers int, newStep func(worker int) (step func() error)) float64 {
	var steps atomic.Int64
	var group sync.WaitGroup
	started := time.Now()
	for worker := range workers {
		group.Go(func() {
			for step := newStep(worker); time.Since(started) < time.Second && assert.NoError(b, step()); {
				steps.Add(1)
			}
		})
	}
	group.Wait()
	return float64(steps.Load()) / time.Since(started).Seconds()
}

var lastID atomic.Int64

// postRate speaks bare HTTP, so that the clients take little of the machine; heavier ones would flatter a ratio.
func postRate(b *testing.B, s *servertest.Server, writers, worlds int, withID bool) float64 {
	conns := make([]net.Conn, writers)
	for i := range conns {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		require.NoError(b, err)
		defer conn.Close()
		conns[i] = conn
	}
	return rate(b, writers, func(writer int) func() error {
		in := bufio.NewReader(conns[writer])
		return func() error {
			body := fmt.Sprintf(`{"type":"note","text":"n%d"}`, lastID.Add(1))
			if withID {
				body = note(fmt.Sprint("n", lastID.Add(1)))
			}
			_, err := fmt.Fprintf(conns[writer], "POST /v1/worlds/w%d/requests HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
				writer%worlds, servertest.Operator, len(body), body)
			var line []byte
			for err == nil && !bytes.HasPrefix(line, []byte("{")) {
				line, err = in.ReadSlice('\n')
			}
			if err == nil && !bytes.Contains(line, []byte(`"ok":true`)) {
				err = fmt.Errorf("the answer is %s", line)
			}
			return err
		}
	})
}

// inTurn takes each measurement in turn, five times, and returns their medians.
func inTurn(measurements ...func() float64) (medians []float64) {
	rounds := make([][]float64, len(measurements))
	for range 5 {
		for i, measure := range measurements {
			rounds[i] = append(rounds[i], measure())
		}
	}
	for _, values := range rounds {
		medians = append(medians, slices.Sorted(slices.Values(values))[len(values)/2])
	}
	return medians
}

func metric(b *testing.B, s *servertest.Server, name string) float64 {
	value, err := strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(s.OK("GET /metrics", "").Body)[1], 64)
	require.NoError(b, err)
	return value
}

// cpuSeconds is the time used by a process and its children, those that have ended included.
func cpuSeconds(pid int) (seconds float64) {
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is good
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			continue // it has ended
		}
		fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
		if file == fmt.Sprintf("/proc/%d/stat", pid) || fields[1] == strconv.Itoa(pid) {
			for _, field := range fields[11:15] {
				hundredths, _ := strconv.ParseFloat(field, 64) // they are numbers
				seconds += hundredths / 100
			}
		}
	}
	return seconds
}
