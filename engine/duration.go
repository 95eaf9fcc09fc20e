package engine

import (
	"math"
	"strconv"
	"strings"
)

// A Duration is how long an effect lasts: a number of ticks from 1 to [MaxWhole], [TillDeath] or
// [Permanent]. Longer durations compare greater.
type Duration int64

// The durations that ticks do not count down.
const (
	TillDeath Duration = math.MaxInt64 - 1
	Permanent Duration = math.MaxInt64
)

var durationKeywords = []string{"till_death", "permanent"}

// ParseDuration reads "till_death" or "permanent", in any letter case.
func ParseDuration(keyword string) (Duration, bool) {
	for _, d := range []Duration{TillDeath, Permanent} {
		if strings.EqualFold(keyword, d.String()) {
			return d, true
		}
	}
	return 0, false
}

// Ticks returns the ticks left, and whether the duration is counted in ticks at all.
func (d Duration) Ticks() (left int64, counted bool) {
	if d >= TillDeath {
		return 0, false
	}
	return int64(d), true
}

// Tick returns what is left after one tick, and whether that is nothing.
func (d Duration) Tick() (left Duration, expired bool) {
	if d >= TillDeath {
		return d, false
	}
	return max(d-1, 0), d <= 1
}

func (d Duration) String() string {
	if d >= TillDeath {
		return durationKeywords[d-TillDeath]
	}
	return strconv.FormatInt(int64(d), 10)
}

func (d Duration) check() error {
	if d < 1 || (d > MaxWhole && d < TillDeath) {
		return reject(BadRequest, `duration is %d; it must be from 1 to 2^53 ticks, "till_death" or "permanent"`, d)
	}
	return nil
}

func (d Duration) value() Value {
	if d >= TillDeath {
		return String(d.String())
	}
	return Number(d)
}
