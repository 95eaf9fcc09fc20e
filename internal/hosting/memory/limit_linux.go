package memory

import "syscall"

// processLimit returns what "ulimit -d" or systemd's LimitDATA allows.
func processLimit() (uint64, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit)
	return limit.Cur, err
}
