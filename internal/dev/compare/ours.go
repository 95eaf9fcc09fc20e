package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// sandboxctl is the built program, with a folder for its inputs.
type sandboxctl struct{ binary, dir string }

func build(ctx context.Context, dir string) (sandboxctl, error) {
	s := sandboxctl{filepath.Join(dir, "sandboxctl"), dir}
	command := exec.CommandContext(ctx, "go", "build", "-o", s.binary, "github.com/sandboxctl/sandboxctl/cmd/sandboxctl")
	if output, err := command.CombinedOutput(); err != nil {
		return s, fmt.Errorf("building sandboxctl: %w\n%s", err, output)
	}
	return s, nil
}

// An input is a workload on disk.
type input struct {
	dir      string
	requests int
}

// prepare has another process write a workload, to keep this one small: on Linux a child's peak
// memory starts at its parent's.
func (s sandboxctl) prepare(ctx context.Context, name string, size int) (in input, err error) {
	self, err := os.Executable()
	if err != nil {
		return in, err
	}
	in.dir = filepath.Join(s.dir, fmt.Sprintf("%s-%d", name, size))
	output, err := exec.CommandContext(ctx, self, "write", name, strconv.Itoa(size), in.dir).CombinedOutput()
	if err == nil {
		_, err = fmt.Sscan(string(output), &in.requests)
	}
	if err != nil {
		return in, fmt.Errorf("writing %s: %w\n%s", name, err, output)
	}
	return in, nil
}

// A cost is what a whole process took.
type cost struct {
	seconds    float64 // by the wall clock
	cpuSeconds float64 // on all cores together
	peakBytes  float64
}

// run fails if any request is rejected. The results, in the form that outputFlag asks for, go to the null device.
func (s sandboxctl) run(ctx context.Context, in input, outputFlag string) (cost, error) {
	command := exec.CommandContext(ctx, s.binary, "run", "--strict", outputFlag, "--pack", "pack", "--world", "world.toml", "batch.jsonl")
	command.Dir = in.dir
	return costOf(command)
}

// costOf runs a command to its end.
func costOf(command *exec.Cmd) (cost, error) {
	var notes strings.Builder
	command.Stderr = &notes
	start := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, fmt.Errorf("running %s in %s: %w\n%s", command, command.Dir, err, &notes)
	}
	ended := command.ProcessState
	return cost{time.Since(start).Seconds(), (ended.UserTime() + ended.SystemTime()).Seconds(), peakBytes(ended)}, nil
}
