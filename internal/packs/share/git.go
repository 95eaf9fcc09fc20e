package share

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
)

var errDownloadTooLarge = fmt.Errorf("the download is larger than %d MiB, which is the limit", archive.MaxPackedBytes>>20)

// A repository is a bare one of our own, which lasts for one fetch. Nothing is ever checked out of it, so no
// hook, filter, attribute or submodule comes into play, and files are read exactly as they were committed.
type repository struct{ dir string }

// fetchGit returns the files that a repository has at a ref, or else at its HEAD, and the commit that they are from.
func fetchGit(ctx context.Context, url, ref string) (files archive.Files, commit string, err error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, "", errors.New("git is not installed, or is not on the PATH; install it, or add the pack as a zip or a folder")
	}
	dir, err := os.MkdirTemp("", "sandboxctl-git-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(dir)
	r := repository{dir}
	if _, err := r.run(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return nil, "", err
	}
	commit, err = r.fetch(ctx, url, ref)
	if err != nil {
		return nil, "", err
	}
	files, err = r.read(ctx, commit)
	return files, commit, err
}

// fetch asks for one commit. It takes the whole history where that fails, as it does for a short hash,
// or with a server that hands out only branches and tags.
func (r repository) fetch(ctx context.Context, url, ref string) (commit string, err error) {
	err = r.download(ctx, "--depth=1", "--", url, cmp.Or(ref, "HEAD"))
	if err == nil {
		return r.commitOf(ctx, "FETCH_HEAD")
	}
	if errors.Is(err, errDownloadTooLarge) {
		return "", err
	}
	if err := r.download(ctx, "--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
		return "", err
	}
	if ref == "" {
		return r.onlyBranch(ctx)
	}
	commit, err = r.commitOf(ctx, ref)
	if err != nil {
		return "", fmt.Errorf("the repository has no tag, branch or commit %q", ref)
	}
	return commit, nil
}

// onlyBranch is for a repository whose HEAD names no branch, as when "main" was pushed to one that expects "master".
func (r repository) onlyBranch(ctx context.Context) (commit string, err error) {
	list, err := r.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	switch branches := strings.Fields(list); {
	case err != nil:
		return "", err
	case len(branches) == 0:
		return "", errors.New("the repository has no branch; push a commit to it, or name a tag as in URL#v1.0")
	case len(branches) > 1:
		return "", fmt.Errorf("the repository has no default branch; name one, as in URL#%s", branches[0])
	default:
		return r.commitOf(ctx, "refs/heads/"+branches[0])
	}
}

func (r repository) commitOf(ctx context.Context, ref string) (string, error) {
	return r.run(ctx, "rev-parse", "--verify", ref+"^{commit}")
}

// download runs git fetch, and stops it when the repository outgrows the limit, since git has none.
func (r repository) download(ctx context.Context, args ...string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done := make(chan error)
	go func() {
		_, err := r.run(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)...)
		done <- err
	}()
	for ticks := time.Tick(50 * time.Millisecond); ; {
		select {
		case err := <-done:
			if r.size() > archive.MaxPackedBytes {
				return errDownloadTooLarge
			}
			return err
		case <-ticks:
			if r.size() > archive.MaxPackedBytes {
				stop()
				<-done
				return errDownloadTooLarge
			}
		}
	}
}

func (r repository) size() (size int64) {
	_ = filepath.Walk(r.dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // git renames files meanwhile
			size += info.Size()
		}
		return nil
	})
	return size
}

// run returns what git prints, without the last newline.
func (r repository) run(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := r.command(ctx, args...)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
		return "", fmt.Errorf("git %s failed: %.500s", args[0], cmp.Or(strings.TrimSpace(strings.TrimPrefix(first, "fatal: ")), err.Error()))
	}
	return strings.TrimSpace(string(output)), nil
}

// ownVariables point git at a repository or its parts. They are set when we are run from a hook, for one.
var ownVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
	"GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_PREFIX",
}

// command leaves the user's configuration in force, for its credentials, proxies and mirrors.
func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	settings := []string{
		"--git-dir=" + r.dir, "-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		"-c", "fetch.unpackLimit=1", // objects stay as they were downloaded, so that the folder's size is the download's
	}
	command := exec.CommandContext(ctx, "git", append(settings, args...)...)
	command.WaitDelay = time.Second // a child of git may hold its output open
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(ownVariables, name)
	})
	command.Env = append(command.Env, "GIT_ALLOW_PROTOCOL="+strings.Join(protocols, ":"), "GIT_DEFAULT_HASH=sha1",
		"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
	if os.Getenv("GIT_SSH") == "" && os.Getenv("GIT_SSH_COMMAND") == "" {
		command.Env = append(command.Env, "GIT_SSH_COMMAND=ssh -o ControlMaster=no -o BatchMode=yes")
	}
	return command
}
