package httpapi_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

// BenchmarkHUDs has 200 players move twice a second and hear each other, without and with drawing
// a gauge and two HUDs ten times a second, which is the most that the page does.
func BenchmarkHUDs(b *testing.B) {
	const players, seconds, drawsEachMove = 200, 15, 5
	for _, draws := range []bool{false, true} {
		b.Run(fmt.Sprint("drawn=", draws), func(b *testing.B) {
			s, tokens := startField(b, players, "--pack", "../../ui/testdata/market")
			tick := func() float64 { return servertest.Decode[struct{ Tick float64 }](b, s.OK("GET "+world, "").Body).Tick }
			latencies := make([][]float64, players)
			var group sync.WaitGroup
			firstTick, firstCPU, started := tick(), metric(b, s, "process_cpu_seconds_total"), time.Now()
			for i, token := range tokens {
				ws, replied := listen(b, s, token, ""), make(chan struct{}, 1)
				go readReplies(b, ws, replied)
				group.Go(func() {
					const pause = time.Second / 10
					var frame struct {
						State string
						HUD   []any
					}
					for n := range seconds * 10 {
						time.Sleep(time.Until(started.Add(time.Duration(n)*pause + time.Duration(i)*drawsEachMove*pause/players)))
						if n%drawsEachMove == 0 {
							assert.NoError(b, ws.Write(b.Context(), websocket.MessageText, []byte(`{"type":"move","at":`+stand(i, n+1)+"}")))
							<-replied
						}
						if !draws {
							continue
						}
						asked := time.Now()
						body := `{"map": true}`
						if frame.State != "" {
							body = fmt.Sprintf(`{"map": true, "state": %q}`, frame.State)
						}
						assert.NoError(b, json.Unmarshal([]byte(s.As(token, "POST "+world+"/console", body).Body), &frame))
						latencies[i] = append(latencies[i], time.Since(asked).Seconds()*1000)
						assert.Len(b, frame.HUD, 2)
					}
				})
			}
			group.Wait()
			took := time.Since(started).Seconds()
			b.ReportMetric((tick()-firstTick)/took, "ticks/s")
			b.ReportMetric((metric(b, s, "process_cpu_seconds_total")-firstCPU)/took, "cores")
			if all := slices.Sorted(slices.Values(slices.Concat(latencies...))); draws {
				b.ReportMetric(float64(len(all))/took, "draws/s")
				b.ReportMetric(all[len(all)/2], "median-ms")
				b.ReportMetric(all[len(all)*99/100], "p99-ms")
			}
		})
	}
}
