package share

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

// A kind is a sort of source. Each may name, in its own [sources], only the kinds that [address.mayName] allows.
type kind int

const (
	folder kind = iota
	zipFile
	localGit
	remoteGit
)

// An address is a source that has been parsed.
type address struct {
	kind  kind
	place string // a URL, or a slash-separated path from the folder of the pack that is being changed
	isURL bool
	ref   string
}

func (a address) String() string {
	if a.ref == "" {
		return a.place
	}
	return a.place + "#" + a.ref
}

// protocols are all that git may use for us. Others, such as "ext", run commands.
var protocols = []string{"https", "http", "ssh", "git", "file"}

var (
	withScheme = regexp.MustCompile(`^([A-Za-z][\w+.-]*)://([^/]*)`)
	withHelper = regexp.MustCompile(`^[\w+.-]*::`)
	withHost   = regexp.MustCompile(`^(?:[^@/\\:]+@)?[^@/\\:]{2,}:`) // as in git@host:path; one letter is a drive
	refText    = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./+@-]*$`)
)

// parseAddress reads a source. A path is taken from the folder from, which is in turn taken from root.
func parseAddress(text, root, from string) (address, error) {
	a, err := splitAddress(text, onDisk(root, from))
	switch {
	case err != nil:
		return a, err
	case a.ref != "" && (!refText.MatchString(a.ref) || strings.Contains(a.ref, "..")):
		return a, fmt.Errorf("%q is not the name of a tag, a branch or a commit", a.ref)
	case a.isURL:
		return a, nil
	}
	a.place = filepath.ToSlash(onDisk(from, a.place))
	switch full := onDisk(root, a.place); {
	case a.ref != "" || isBare(full):
		a.kind = localGit
	case strings.EqualFold(path.Ext(a.place), ".zip") && !isFolder(full), exists(full) && !isFolder(full):
		a.kind = zipFile
	}
	if withHost.MatchString(a.place) || strings.HasPrefix(a.place, "-") {
		a.place = "./" + a.place // so that it reads as a path again
	}
	return a, nil
}

func splitAddress(text, dir string) (address, error) {
	switch scheme := withScheme.FindStringSubmatch(text); {
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return address{}, errors.New("a source must be UTF-8, without control characters")
	case strings.HasPrefix(text, "-"):
		return address{}, errors.New(`a source cannot start with "-"`)
	case withHelper.MatchString(text), scheme != nil && !slices.Contains(protocols, scheme[1]):
		return address{}, errors.New("a URL must be git@host:path, or start with one of " + strings.Join(protocols, "://, ") + "://")
	case scheme != nil && scheme[1] == "file":
		return splitURL(localGit, text, len(scheme[0])), nil
	case scheme != nil:
		a := splitURL(remoteGit, text, len(scheme[0]))
		return a, checkRemote(a, scheme[2])
	case withHost.MatchString(text) && !exists(onDisk(dir, text)):
		host := withHost.FindString(text)
		a := splitURL(remoteGit, text, len(host))
		return a, checkRemote(a, strings.TrimSuffix(host, ":"))
	}
	return splitPath(text, dir), nil
}

// splitURL looks for a ref only after the host, where "@" follows a user. An "@" that starts a name is part of the path.
func splitURL(kind kind, text string, pathStart int) address {
	a := address{kind: kind, place: text, isURL: true}
	rest := text[pathStart:]
	at := strings.LastIndex(rest, "#")
	for i := 1; at < 0 && i < len(rest); i++ {
		if rest[i] == '@' && rest[i-1] != '/' {
			at = i
		}
	}
	if at >= 0 {
		a.place = text[:pathStart+at]
		a.ref = rest[at+1:]
	}
	if at >= 0 && a.ref == "" {
		a.ref = "HEAD"
	}
	return a
}

func checkRemote(a address, authority string) error {
	user, host, hasUser := strings.Cut(authority, "@")
	switch {
	case authority == "" || strings.HasPrefix(authority, "-") || strings.HasPrefix(host, "-"):
		return errors.New(`the host is missing, or starts with "-"`)
	case hasUser && strings.Contains(user, ":"):
		return errPassword
	case strings.EqualFold(path.Ext(a.place), ".zip"):
		return errors.New("a URL must be that of a git repository; download the zip, and add the file")
	}
	return nil
}

var errPassword = errors.New("the URL has a password, which would be written into pack.toml; give it to git's credential helper instead")

// splitPath takes "@" and "#" for part of a path where the disk has such a path.
func splitPath(text, dir string) address {
	if exists(onDisk(dir, text)) {
		return address{place: text}
	}
	for i := len(text) - 2; i > 0; i-- {
		if (text[i] == '@' || text[i] == '#') && exists(onDisk(dir, text[:i])) {
			return address{place: text[:i], ref: text[i+1:]}
		}
	}
	if i := strings.LastIndex(text, "#"); i > 0 && i < len(text)-1 {
		return address{place: text[:i], ref: text[i+1:]}
	}
	return address{place: text}
}

// mayName keeps a stranger's pack from reading this machine. One from the network may name only the network.
// A zip or a repository that the user has put here may name repositories here too, but no folder or zip.
func (a address) mayName(other address) error {
	switch {
	case a.kind == remoteGit && other.kind != remoteGit:
		return errors.New("a pack from the network may not name anything on this machine")
	case a.kind != folder && other.kind != remoteGit && other.kind != localGit:
		return errors.New("a pack from a repository or a zip may name only git repositories, and no folder or zip on this machine")
	}
	return nil
}

// base returns the folder that paths in the pack's own [sources] are taken from.
func (a address) base() string {
	if parsed, err := url.Parse(a.place); err == nil && a.isURL {
		return parsed.Path
	}
	return a.place
}

// defaultName is what a pack from a repository or a folder is called unless it says otherwise.
func (a address) defaultName(root string) string {
	place := a.place
	if !a.isURL {
		place = filepath.ToSlash(loader.Absolute(onDisk(root, place)))
	}
	place = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(place, "/"), ".git"), "/")
	return place[strings.LastIndexAny(place, "/:")+1:]
}

// samePlace reports whether two addresses differ in their refs at most.
func (a address) samePlace(other address, root string) bool {
	if a.kind == remoteGit || other.kind == remoteGit {
		return strings.TrimSuffix(strings.TrimRight(a.place, "/"), ".git") == strings.TrimSuffix(strings.TrimRight(other.place, "/"), ".git")
	}
	return loader.Absolute(onDisk(root, a.base())) == loader.Absolute(onDisk(root, other.base()))
}

// onDisk returns a path that is taken from a folder.
func onDisk(dir, place string) string {
	if filepath.IsAbs(place) {
		return filepath.Clean(place)
	}
	return filepath.Join(dir, place)
}

func exists(place string) bool {
	_, err := os.Lstat(place)
	return err == nil
}

func isFolder(place string) bool {
	info, err := os.Stat(place)
	return err == nil && info.IsDir()
}

func isBare(dir string) bool {
	return exists(filepath.Join(dir, "HEAD")) && isFolder(filepath.Join(dir, "objects"))
}
