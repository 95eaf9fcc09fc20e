//go:build !unix

package main

import (
	"math"
	"os"
)

// peakBytes is not known here, so the goal for memory shows as missed.
func peakBytes(*os.ProcessState) float64 { return math.NaN() }
