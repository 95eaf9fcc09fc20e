package packtest

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// Covered is how often each line with code has run, by the path of its file.
type Covered map[string]map[int]int

// Add takes the final counts for one pack of a set and for its members, with the modules that were never loaded.
func (c Covered) Add(coverage *scripting.Coverage, set *loader.Set, source *loader.Source) {
	_ = set.CheckModules(nil) // compiles them; their mistakes are for check to report
	c.AddLoaded(coverage, set, source)
}

// AddLoaded is Add for only the files that have been loaded. It leaves the coverage as it is, so it may run during a search.
func (c Covered) AddLoaded(coverage *scripting.Coverage, set *loader.Set, source *loader.Source) {
	files := coverage.Lines()
	for _, own := range set.WithMembers(source) {
		c.addPack(files, own)
	}
}

func (c Covered) addPack(files map[string]map[int]int, source *loader.Source) {
	for name, lines := range files {
		file, own := strings.CutPrefix(name, source.Name+"/")
		if !own || len(lines) == 0 {
			continue
		}
		path := source.Path(file)
		if c[path] == nil {
			c[path] = map[int]int{}
		}
		for line, runs := range lines {
			c[path][line] += runs
		}
	}
}

// A FileCover is the coverage of one file.
type FileCover struct {
	File    string `json:"file"`
	Lines   int    `json:"lines"` // that have code
	Reached int    `json:"reached"`
	Missed  []int  `json:"missed"`

	ranges []string
}

// MissedRanges returns the missed lines as in "3, 7-9". Lines without code do not break a range.
func (f FileCover) MissedRanges() string { return strings.Join(f.ranges, ", ") }

// Files sums up each file, in order of path.
func (c Covered) Files() (files []FileCover) {
	for path, runs := range c {
		file := FileCover{File: path, Lines: len(runs)}
		start := 0
		for _, line := range slices.Sorted(maps.Keys(runs)) {
			switch {
			case runs[line] > 0:
				file.Reached++
				start = 0
				continue
			case start == 0:
				start = line
				file.ranges = append(file.ranges, fmt.Sprint(line))
			default:
				file.ranges[len(file.ranges)-1] = fmt.Sprintf("%d-%d", start, line)
			}
			file.Missed = append(file.Missed, line)
		}
		files = append(files, file)
	}
	slices.SortFunc(files, func(a, b FileCover) int { return cmp.Compare(a.File, b.File) })
	return files
}

// Total returns how many lines have run, and how many have code.
func (c Covered) Total() (reached, lines int) {
	for _, file := range c.Files() {
		reached += file.Reached
		lines += file.Lines
	}
	return reached, lines
}

// WriteLCOV writes the counts as an LCOV tracefile.
func (c Covered) WriteLCOV(w io.Writer) error {
	var text strings.Builder
	for _, file := range c.Files() {
		fmt.Fprintf(&text, "TN:\nSF:%s\n", file.File)
		for _, line := range slices.Sorted(maps.Keys(c[file.File])) {
			fmt.Fprintf(&text, "DA:%d,%d\n", line, c[file.File][line])
		}
		fmt.Fprintf(&text, "LF:%d\nLH:%d\nend_of_record\n", file.Lines, file.Reached)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
