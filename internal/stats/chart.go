package stats

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/go-analyze/charts"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	maxPoints    = 400
	maxLines     = 9
	maxLineLabel = 32 // characters
)

// A Chart gathers samples, and draws the largest totals and metrics as lines. For a single item it draws the total
// and the largest holders. When it has too many points it drops every other one. The zero Chart is empty.
type Chart struct {
	points   []point
	thinning int // how often that has happened
}

type point struct {
	tick    int64
	values  map[string]float64 // by line
	holders map[string]float64 // likewise, of the selected items together
}

// wants reports whether the chart has room for the sample with a number.
func (c *Chart) wants(sample int64) bool { return sample%(1<<c.thinning) == 0 }

func (c *Chart) add(r *Report, items Selection) {
	p := point{r.Tick, map[string]float64{}, map[string]float64{}}
	for item, count := range r.Totals {
		p.values[item] = float64(count)
	}
	if items == nil {
		maps.Copy(p.values, r.Metrics)
	} else {
		for _, h := range r.Holdings() {
			p.holders[h.Place()] += float64(h.Count)
		}
	}
	c.points = append(c.points, p)
}

// thin takes the ticks between two samples.
func (c *Chart) thin(every int64) {
	if len(c.points) > maxPoints {
		c.thinning++
		c.points = slices.DeleteFunc(c.points, func(p point) bool { return !c.wants(p.tick / every) })
	}
}

// Place names the holder, as in "player ada" or "on the ground".
func (h Holding) Place() string {
	if h.Holder == engine.HeldOnGround {
		return "on the ground"
	}
	return string(h.Holder) + " " + h.ID
}

// lines returns every line, the one with the highest peak first.
func (c *Chart) lines() []string {
	peaks := map[string]float64{}
	for _, p := range c.points {
		for line, value := range p.values {
			peaks[line] = max(peaks[line], value, -value)
		}
	}
	return slices.SortedFunc(maps.Keys(peaks), func(a, b string) int { return cmp.Or(cmp.Compare(peaks[b], peaks[a]), strings.Compare(a, b)) })
}

// WriteSVG draws the chart, which then takes no more samples.
func (c *Chart) WriteSVG(w io.Writer) error {
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 960, Height: 540})
	if err := painter.LineChart(c.options()); err != nil {
		return err
	}
	svg, err := painter.Bytes()
	if err == nil {
		_, err = w.Write(svg)
	}
	return err
}

func (c *Chart) options() charts.LineChartOption {
	lines := c.lines()
	if len(lines) == 1 {
		for _, p := range c.points {
			maps.Copy(p.values, p.holders)
		}
		lines = c.lines()
	}
	title := "Items over time"
	switch {
	case len(lines) == 0:
		lines = []string{"nothing is held"}
	case len(lines) > maxLines:
		title += ": the largest " + strconv.Itoa(maxLines) + " of " + strconv.Itoa(len(lines))
		lines = lines[:maxLines]
	}
	values := make([][]float64, len(lines))
	var ticks, labels []string
	for _, p := range c.points {
		ticks = append(ticks, strconv.FormatInt(p.tick, 10))
		for i, line := range lines {
			values[i] = append(values[i], p.values[line])
		}
	}
	for _, line := range lines {
		label := []rune(textfile.Printable(line))
		labels = append(labels, string(label[:min(len(label), maxLineLabel)]))
	}
	options := charts.NewLineChartOptionWithData(values)
	options.Title = charts.TitleOption{Text: title, Offset: charts.OffsetCenter}
	options.Legend = charts.LegendOption{SeriesNames: labels, Offset: charts.OffsetStr{Top: charts.PositionBottom}}
	options.XAxis = charts.XAxisOption{Title: "tick", Labels: ticks, LabelCount: min(len(ticks), 9), BoundaryGap: new(len(ticks) == 1)}
	options.YAxis = []charts.YAxisOption{{PreferNiceIntervals: new(true), ValueFormatter: func(v float64) string { return humanize.CommafWithDigits(v, 2) }}}
	return options
}
