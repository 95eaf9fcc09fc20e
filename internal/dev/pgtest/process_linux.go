package pgtest

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

type account = syscall.Credential

// findAccount returns whom to run PostgreSQL as, since it refuses root, and gives them the paths. Nil is ourselves.
func findAccount(paths ...string) (*account, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	found, err := user.Lookup("postgres")
	if err != nil {
		found, err = user.Lookup("nobody")
		if err != nil {
			return nil, err
		}
	}
	uid, _ := strconv.Atoi(found.Uid) // they are numbers on Linux
	gid, _ := strconv.Atoi(found.Gid)
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, uid, gid))
	}
	return &account{Uid: uint32(uid), Gid: uint32(gid)}, err
}

// confine also leaves no server behind a test that panics or times out.
func confine(cmd *exec.Cmd, as *account) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: as, Pdeathsig: syscall.SIGQUIT}
}
