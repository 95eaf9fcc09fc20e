package httpapi_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// These benchmarks keep their own time; run them with -benchtime 1x.

// startField serves the base pack on an empty map, and returns the tokens of players who have joined it.
func startField(b *testing.B, players int, args ...string) (s *servertest.Server, tokens []string) {
	file := b.TempDir() + "/field.toml"
	testkit.Write(b, testkit.Files{file: "width = 256\nheight = 256\n"})
	s = servertest.Start(b, append([]string{"--world", file, "--tick-rate", "20"}, args...)...)
	for i := range players {
		s.OK(post, fmt.Sprintf(`{"type": "join", "actor": "p%d", "at": %s}`, i, stand(i, 0)))
		tokens = append(tokens, s.Token("main", fmt.Sprint("p", i)))
	}
	return s, tokens
}

// stand returns where a player is after so many moves, which go to and fro.
func stand(player, moves int) string { return fmt.Sprintf("[%d,%d]", player%100*2+moves%2, player/100) }

func metric(b *testing.B, s *servertest.Server, name string) float64 {
	value, err := strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + `\S* (\S+)$`).FindStringSubmatch(s.OK("GET /metrics", "").Body)[1], 64)
	require.NoError(b, err)
	return value
}

// A caller makes one connection's calls. With no body, it asks for /healthz.
type caller func(token, body string) (answer string, err error)

// bareCaller speaks HTTP by hand, so that it takes little of the machine.
func bareCaller(b *testing.B, s *servertest.Server) caller {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(b, err)
	b.Cleanup(func() { _ = conn.Close() })
	in := bufio.NewReader(conn)
	return func(token, body string) (line string, err error) {
		request := "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
		if body != "" {
			request = post + " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + token + "\r\nContent-Length: " + strconv.Itoa(len(body)) + "\r\n\r\n" + body
		}
		for _, err = conn.Write([]byte(request)); err == nil && !strings.HasPrefix(line, "{"); {
			line, err = in.ReadString('\n')
		}
		return line, err
	}
}

func libraryCaller(b *testing.B, s *servertest.Server) caller {
	return func(token, body string) (string, error) {
		call := post
		if body == "" {
			call, token = "GET /healthz", ""
		}
		r, err := servertest.Do(b.Context(), s.URL, token, call, body)
		return r.Body, err
	}
}

// hammer keeps every caller busy for a second, and returns their rate.
func hammer(b *testing.B, callers []caller, tokens []string, body func(client, n int) string) float64 {
	var calls atomic.Int64
	var group sync.WaitGroup
	end := time.Now().Add(time.Second)
	for client, call := range callers {
		group.Go(func() {
			for n := 0; n%2 == 1 || time.Now().Before(end); n++ {
				if answer, err := call(tokens[client], body(client, n)); err != nil || !strings.Contains(answer, `"ok":true`) {
					b.Errorf("%v: %s", err, answer)
					return
				}
				calls.Add(1)
			}
		})
	}
	group.Wait()
	return float64(calls.Load()) / (time.Second + time.Since(end)).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func BenchmarkDurablePosts(b *testing.B) {
	move := func(client, n int) string { return `{"type":"move","at":` + stand(client, n+1) + "}" }
	moveWithID := func(client, n int) string {
		return `{"request_id":` + strconv.FormatUint(rand.Uint64(), 10) + "," + move(client, n)[1:]
	}
	for name, newCaller := range map[string]func(*testing.B, *servertest.Server) caller{"bare": bareCaller, "library": libraryCaller} {
		b.Run(name, func(b *testing.B) {
			s, tokens := startField(b, 64, "--player-rate", "1000000")
			var callers []caller
			for range tokens {
				callers = append(callers, newCaller(b, s))
			}
			var health, plain, withID []float64
			for range 5 * b.N {
				health = append(health, hammer(b, callers, tokens, func(int, int) string { return "" }))
				plain, withID = append(plain, hammer(b, callers, tokens, move)), append(withID, hammer(b, callers, tokens, moveWithID))
			}
			b.ReportMetric(median(health), "healthz/s")
			b.ReportMetric(median(plain), "posts/s")
			b.ReportMetric(median(plain)/median(health), "posts/healthz")
			b.ReportMetric(median(withID)/median(health), "posts-with-id/healthz")
		})
	}
}

func BenchmarkThousandPlayers(b *testing.B) {
	const moves, pause = 40, 500 * time.Millisecond
	s, tokens := startField(b, 1000)
	var sockets []*socket
	var replies []chan struct{}
	for _, token := range tokens {
		ws, replied := listen(b, s, token, ""), make(chan struct{}, 1)
		sockets, replies = append(sockets, ws), append(replies, replied)
		go readReplies(b, ws, replied)
	}
	latencies := make([]float64, len(sockets)*moves)
	var group sync.WaitGroup
	firstTick, started := servertest.Decode[struct{ Tick float64 }](b, s.OK("GET "+world, "").Body).Tick, time.Now()
	for i, ws := range sockets {
		group.Go(func() {
			for n := range moves {
				// Latency counts from when a move was due, so that a slow reply cannot hide the next.
				due := started.Add(time.Duration(n)*pause + time.Duration(i)*pause/time.Duration(len(sockets)))
				time.Sleep(time.Until(due))
				assert.NoError(b, ws.Write(b.Context(), websocket.MessageText, []byte(`{"type":"move","at":`+stand(i, n+1)+"}")))
				<-replies[i]
				latencies[i*moves+n] = time.Since(due).Seconds() * 1000
			}
		})
	}
	group.Wait()
	b.ReportMetric((servertest.Decode[struct{ Tick float64 }](b, s.OK("GET "+world, "").Body).Tick-firstTick)/time.Since(started).Seconds(), "ticks/s")
	slices.Sort(latencies)
	b.ReportMetric(latencies[len(latencies)/2], "median-ms")
	b.ReportMetric(latencies[len(latencies)*99/100], "p99-ms")
	b.ReportMetric(metric(b, s, "process_resident_memory_bytes")/1e6, "server-MB")
	require.EqualValues(b, len(sockets), metric(b, s, "sandboxctl_listeners"))
}

// readReplies reads every update too, as a player's client must.
func readReplies(b *testing.B, ws *socket, replied chan struct{}) {
	defer close(replied)
	for message := new(bytes.Buffer); ; message.Reset() {
		_, reader, err := ws.Reader(b.Context())
		if err == nil {
			_, err = message.ReadFrom(reader)
		}
		if err != nil {
			return
		}
		if !bytes.HasPrefix(message.Bytes(), []byte(`{"type":"update"`)) && !bytes.HasPrefix(message.Bytes(), []byte(`{"type":"ping"`)) {
			assert.Contains(b, message.String(), `"ok":true`)
			replied <- struct{}{}
		}
	}
}

func BenchmarkLongLogs(b *testing.B) {
	play := func(s *servertest.Server, moves int) {
		for ; moves > 0; moves -= 500 {
			s.OK(post, strings.Repeat(`{"type":"move","actor":"p0","at":[1,0]}{"type":"move","actor":"p0","at":[0,0]}`, 250))
		}
	}
	lengths := []int{100_000, 1_000_000}
	var servers []*servertest.Server
	for _, length := range lengths {
		s, _ := startField(b, 1, "--tick-rate", "0")
		play(s, length)
		servers = append(servers, s)
	}
	var restarts, reads [2][]float64
	random := rand.New(rand.NewPCG(1, 2))
	for range 21 * b.N {
		for i, s := range servers {
			play(s, 500)
			s.Kill()
			started := time.Now()
			s.Start()
			s.OK("GET "+world+"/view", "")
			restarts[i], started = append(restarts[i], time.Since(started).Seconds()*1000), time.Now()
			for range 10 {
				s.OK(fmt.Sprintf("GET %s/state?at=%d", world, random.IntN(lengths[i])), "")
			}
			reads[i] = append(reads[i], time.Since(started).Seconds()*100)
		}
	}
	b.ReportMetric(median(restarts[1]), "restart-ms")
	b.ReportMetric(median(restarts[1])/median(restarts[0]), "restart-ratio")
	b.ReportMetric(median(reads[1]), "past-ms")
	b.ReportMetric(median(reads[1])/median(reads[0]), "past-ratio")
}

// BenchmarkIdleDisk runs the default world's clock 50 times too fast, and scales the growth to a day at 20 ticks a second.
func BenchmarkIdleDisk(b *testing.B) {
	for name, first := range map[string]string{"quiet": "", "mobs": `{"type": "mob_wake"}`} {
		b.Run(name, func(b *testing.B) {
			s := servertest.Start(b)
			s.OK(post, `{"type": "join", "actor": "ada"}`+first)
			stopAndMeasure := func() (bytes, ticks float64) {
				ticks = servertest.Decode[struct{ Tick float64 }](b, s.OK("GET "+world, "").Body).Tick
				s.Stop()
				info, err := os.Stat(s.Data + "/worlds.db")
				require.NoError(b, err)
				return float64(info.Size()), ticks
			}
			before, _ := stopAndMeasure()
			s.Start("--tick-rate", "1000")
			time.Sleep(90 * time.Second)
			after, ticks := stopAndMeasure()
			b.ReportMetric((after-before)/ticks*20*86400/1e6, "MB/day")
		})
	}
}
