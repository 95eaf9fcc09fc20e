//go:build !linux

package pgtest

import "os/exec"

type account struct{}

func findAccount(...string) (*account, error) { return nil, nil }

func confine(*exec.Cmd, *account) {}
