//go:build !linux

package memory

import "errors"

func processLimit() (uint64, error) { return 0, errors.ErrUnsupported }
