package main

import (
	"bufio"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed luanti
var mod embed.FS

// definitions is how many items, and how many recipes, Luanti registers beside those that the cases use.
const definitions = 5000

// A suite is what the mod measures in one launch. Each but "start" is a file of the mod.
type suite struct {
	name        string
	definitions int
}

// The server listens on loopback alone, on a dark map of solid stone that is never saved while it is timed.
const serverSettings = `bind_address = 127.0.0.1
port = %d
enable_ipv6 = false
ipv6_server = false
server_announce = false
mg_name = singlenode
mg_flags = nolight
server_map_save_interval = 3600
sqlite_synchronous = 0
max_objects_per_block = 4096
active_block_mgmt_interval = 0.1
dedicated_server_step = 0.01
nodetimer_interval = 0.001
compare_definitions = %d
compare_suite = %s
`

const worldSettings = `gameid = compare
backend = sqlite3
auth_backend = sqlite3
player_backend = sqlite3
mod_storage_backend = sqlite3
`

// luanti is the peer's server program, with a folder for its worlds.
type luanti struct{ binary, dir string }

// measure runs the server on a new world until the mod stops it, and returns each workload's operations
// a second of CPU time.
func (l luanti) measure(ctx context.Context, s suite) (map[string]float64, error) {
	home := filepath.Join(l.dir, "luanti")
	defer os.RemoveAll(home)
	if err := writeWorld(home, s); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, l.binary, "--world", home, "--config", filepath.Join(home, "server.conf"), "--logfile", "", "--color", "never")
	command.Env = append(os.Environ(), "HOME="+home, "LC_ALL=C")
	output, err := command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	var log []string
	figures := map[string]float64{}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		log = append(log, lines.Text())
		_, text, _ := strings.Cut(lines.Text(), "FIGURE ")
		name := ""
		rate := 0.0
		if _, err := fmt.Sscan(text, &name, &rate); err == nil {
			figures[name] = rate
		}
	}
	err = command.Wait()
	if err == nil && len(figures) == 0 {
		err = errors.New("no figure was logged")
	}
	if err != nil {
		return nil, fmt.Errorf("running Luanti: %w\n%s", err, strings.Join(log, "\n"))
	}
	return figures, nil
}

func writeWorld(dir string, s suite) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	files, _ := fs.Sub(mod, "luanti") // cannot fail: the name is valid
	if err := os.CopyFS(filepath.Join(dir, "game", "mods", "compare"), files); err != nil {
		return err
	}
	for name, text := range map[string]string{
		"server.conf":    fmt.Sprintf(serverSettings, port, s.definitions, s.name),
		"world.mt":       worldSettings,
		"game/game.conf": "name = compare\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func freePort() (int, error) {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	defer socket.Close()
	return socket.LocalAddr().(*net.UDPAddr).Port, nil
}
