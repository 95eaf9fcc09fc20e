// Package version reads and orders the versions of packs.
//
// The order decides which migrations a world runs, so it may never change, and the usual
// libraries differ from it. Those for semantic versions refuse a fourth number.
// hashicorp/go-version refuses "1-rc.", takes "1.0.0-rc" and "1.0.0.0" as equal, and puts
// "1.0.0-beta.x" before "1.0.0-beta".
package version

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Program is the release of sandboxctl that this source is.
const Program = "0.1.0"

// A Version is one to four numbers with dots between them, and perhaps a tag such as "-beta.2".
// The zero Version is "0".
type Version struct {
	numbers [4]int
	tag     string
	text    string
}

var pattern = regexp.MustCompile(`^v?(\d{1,9}(?:\.\d{1,9}){0,3})(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z.-]+)?$`)

// Parse reads a version such as "1.2", "1.2.0" or "2.0.0-beta.1".
func Parse(text string) (Version, error) {
	parts := pattern.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, fmt.Errorf(`the version %q must look like "1.2.0"`, text)
	}
	v := Version{tag: parts[2], text: text}
	for i, number := range strings.Split(parts[1], ".") {
		v.numbers[i], _ = strconv.Atoi(number) // the pattern admits only what fits
	}
	return v, nil
}

// String returns the version as it was written.
func (v Version) String() string { return cmp.Or(v.text, "0") }

// Compare orders versions number by number, so that 1.10 follows 1.9 and 1.2 equals 1.2.0. A version
// with a tag precedes the one without, and tags compare as in semantic versioning.
func (v Version) Compare(other Version) int {
	if order := slices.Compare(v.numbers[:], other.numbers[:]); order != 0 {
		return order
	}
	if v.tag == "" || other.tag == "" {
		return cmp.Compare(other.tag, v.tag)
	}
	return slices.CompareFunc(strings.Split(v.tag, "."), strings.Split(other.tag, "."), compareTagParts)
}

// compareTagParts puts numbers, in their own order, before words.
func compareTagParts(a, b string) int {
	m, errA := strconv.ParseUint(a, 10, 64)
	n, errB := strconv.ParseUint(b, 10, 64)
	switch {
	case errA == nil && errB == nil:
		return cmp.Compare(m, n)
	case errA == nil:
		return -1
	case errB == nil:
		return 1
	}
	return cmp.Compare(a, b)
}
