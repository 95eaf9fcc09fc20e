package httpapi

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

type metrics struct {
	registry                  *prometheus.Registry
	calls                     *prometheus.CounterVec
	latency                   *prometheus.HistogramVec
	commits                   prometheus.Histogram
	inputs, failed, forwarded prometheus.Counter
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	buckets := prometheus.ExponentialBuckets(0.0005, 2.5, 11)
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Name: "sandboxctl_" + name + "_total", Help: help}
	}
	seconds := func(name, help string) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Name: "sandboxctl_" + name + "_seconds", Help: help, Buckets: buckets}
	}
	return &metrics{
		registry:  registry,
		calls:     with.NewCounterVec(counter("calls", "HTTP calls answered."), []string{"route", "status"}),
		latency:   with.NewHistogramVec(seconds("call", "Time to answer an HTTP call."), []string{"route"}),
		commits:   with.NewHistogram(seconds("commit", "Time for the store to commit a group of inputs.")),
		inputs:    with.NewCounter(counter("inputs", "Inputs committed, ticks included.")),
		failed:    with.NewCounter(counter("failed_commits", "Commits that the store refused or did not answer.")),
		forwarded: with.NewCounter(counter("forwarded_calls", "Calls passed to the server that has their world.")),
	}
}

// route returns what counts a route's calls.
func (m *metrics) route(pattern string) func(status int, took time.Duration) {
	latency := m.latency.WithLabelValues(pattern)
	return func(status int, took time.Duration) {
		m.calls.WithLabelValues(pattern, strconv.Itoa(status)).Inc()
		if status != http.StatusSwitchingProtocols {
			latency.Observe(took.Seconds())
		}
	}
}

func (m *metrics) committed(inputs int, took time.Duration, err error) {
	m.commits.Observe(took.Seconds())
	if err != nil {
		m.failed.Inc()
	} else {
		m.inputs.Add(float64(inputs))
	}
}

func (m *metrics) observe(h *host.Host) {
	m.registry.MustRegister(&hostCollector{host: h, steps: map[string]int64{}})
}

func (c *call) metrics() error {
	c.status = http.StatusOK
	promhttp.HandlerFor(c.server.metrics.registry, promhttp.HandlerOpts{}).ServeHTTP(c.w, c.r)
	return nil
}

// A hostCollector reads what the host keeps count of anyway.
type hostCollector struct {
	host *host.Host

	mu      sync.Mutex
	steps   map[string]int64    // by pack, so that a reload resets nothing
	counted map[[2]string]int64 // what steps has of each pack of each loaded set
}

// Describe sends nothing, which leaves the collector unchecked.
func (*hostCollector) Describe(chan<- *prometheus.Desc) {}

func (c *hostCollector) Collect(out chan<- prometheus.Metric) {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("sandboxctl_"+name, help, labels, nil)
	}
	seq := describe("world_seq", "A world's last committed seq.", "world")
	tick := describe("world_tick", "A world's last committed tick.", "world")
	size := describe("world_bytes", "A world's size, as the setting world_memory counts it.", "world")
	worlds := c.host.Open()
	listeners := 0
	for _, w := range worlds {
		state := w.Feed().Latest()
		listeners += w.Feed().Listeners()
		out <- prometheus.MustNewConstMetric(seq, prometheus.GaugeValue, float64(state.Seq), w.Name)
		out <- prometheus.MustNewConstMetric(tick, prometheus.GaugeValue, float64(state.World.Ticks()), w.Name)
		out <- prometheus.MustNewConstMetric(size, prometheus.GaugeValue, float64(state.World.Bytes()), w.Name)
	}
	gauge := func(name, help string, value int64) {
		out <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, float64(value))
	}
	gauge("worlds", "Worlds that this server runs.", int64(len(worlds)))
	gauge("worlds_set_aside", "Worlds that this server has, but cannot open.", int64(c.host.CountAside()))
	gauge("listeners", "Open streams.", int64(listeners))
	gauge("memory_used_bytes", "What open worlds and their work take, as counted.", c.host.Memory.Used())
	gauge("memory_limit_bytes", "The part of --max-memory that is for open worlds and their work.", c.host.Memory.Limit())

	c.mu.Lock()
	defer c.mu.Unlock()
	c.countSteps()
	steps := describe("script_steps_total", "Steps that a pack's scripts have run, replays included.", "pack")
	for pack, count := range c.steps {
		if metric, err := prometheus.NewConstMetric(steps, prometheus.CounterValue, float64(count), pack); err == nil { // a folder's name may not be UTF-8
			out <- metric
		}
	}
}

func (c *hostCollector) countSteps() {
	current := map[[2]string]int64{}
	for _, packs := range c.host.Library.All() {
		for _, source := range packs.Sources {
			current[[2]string{packs.Digest, source.Name}] = 0
		}
		for _, usage := range packs.Profile() {
			current[[2]string{packs.Digest, usage.Pack}] += usage.Steps
		}
	}
	for key, count := range current {
		c.steps[key[1]] += max(count-c.counted[key], 0)
	}
	c.counted = current
}
