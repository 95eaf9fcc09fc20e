//go:build !linux

package servertest

import "os/exec"

func dieWithParent(*exec.Cmd) {}

func capMemory(uint64) {}
