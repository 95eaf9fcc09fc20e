package memory

import "syscall"

// processLimit returns what "ulimit -d" or systemd's LimitDATA leaves for use. That limit counts addresses, and so
// also threads' stacks and the gaps in the heap that have been given back.
func processLimit() (uint64, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit)
	return limit.Cur / 4 * 3, err
}
