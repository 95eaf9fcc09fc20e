package cli

import (
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/fuzz"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

type fuzzedPack struct {
	Name        string               `json:"name"`
	Requests    int                  `json:"requests"`
	Interrupted bool                 `json:"interrupted,omitzero"`
	Finds       []*fuzzFind          `json:"finds"`
	Coverage    []packtest.FileCover `json:"coverage"`

	source  *loader.Source
	covered packtest.Covered
}

type fuzzFind struct {
	Message   string           `json:"message"`
	Invariant string           `json:"invariant,omitzero"`
	Code      engine.Code      `json:"code"`
	Error     string           `json:"error"`
	Traceback string           `json:"traceback,omitzero"`
	After     int              `json:"after"` // requests of the search
	Requests  []jsontext.Value `json:"requests"`
	Test      string           `json:"test,omitzero"` // the file that fails for it

	find    *fuzz.Find
	written bool
	flags   string // that test needs for it
}

func newFuzzedPack(source *loader.Source, report fuzz.Report, covered packtest.Covered) *fuzzedPack {
	p := &fuzzedPack{Name: source.Name, Requests: report.Requests, Coverage: covered.Files(), source: source, covered: covered}
	for _, find := range report.Finds {
		cause := find.Fault.Cause
		shown := &fuzzFind{
			Message: find.Fault.What, Invariant: find.Fault.Invariant, Code: cause.Code, Error: cause.Message, Traceback: cause.Traceback,
			After: find.After, Test: find.Test, find: find,
		}
		for _, line := range find.Lines() {
			shown.Requests = append(shown.Requests, jsontext.Value(line))
		}
		p.Finds = append(p.Finds, shown)
	}
	return p
}

// writeTests writes a test for each find that has none, if the pack is a folder. It replaces no file.
func (p *fuzzedPack) writeTests(seed uint64, flags string) error {
	info, err := os.Stat(p.source.Dir)
	isFolder := p.source.OnDisk() && err == nil && info.IsDir() // and not a zip
	for _, found := range p.Finds {
		if found.Test != "" || !isFolder {
			continue
		}
		lines := []string{
			fmt.Sprintf("# Found by sandboxctl fuzz --seed %d%s: %s.", seed, textfile.Printable(flags), textfile.Printable(found.Message)),
			"# " + textfile.Printable(found.Error),
		}
		lines = append(lines, found.find.TestLines()...)
		file := p.freeTestPath(found.find.Fault)
		err := os.MkdirAll(p.source.Path(packtest.Folder), 0o777)
		if err == nil {
			err = atomicfile.Write(file, func(w io.Writer) error {
				_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
				return err
			})
		}
		if err != nil {
			return fmt.Errorf("cannot write the test: %w", err)
		}
		found.Test = file
		found.written = true
		found.flags = flags
	}
	return nil
}

var notInFileNames = regexp.MustCompile(`(?:\.lua\b|[^a-z0-9])+`)

// freeTestPath names a test after its invariant, or after the file and the line that fail.
func (p *fuzzedPack) freeTestPath(fault *packtest.Fault) string {
	const longest = 40
	name := path.Base(strings.ReplaceAll(fault.Key(), `\`, "/"))
	if _, own, isInvariant := strings.Cut(fault.Invariant, ":"); isInvariant {
		name = own
	}
	name = notInFileNames.ReplaceAllString("fuzz_"+strings.ToLower(name), "_")
	name = strings.TrimSuffix(name[:min(len(name), longest)], "_")
	file := p.source.Path(packtest.Folder + "/" + name + ".jsonl")
	for n := 2; ; n++ {
		if _, err := os.Lstat(file); err != nil { // if it is not that there is none, writing will say so
			return file
		}
		file = p.source.Path(fmt.Sprintf("%s/%s_%d.jsonl", packtest.Folder, name, n))
	}
}

func (a *app) printFuzzed(p *fuzzedPack, seed uint64) {
	for _, found := range p.Finds {
		fmt.Fprintln(a.out, a.style.Bad("FAULT"), a.style.Plain(found.Message))
		a.printCause(found.find.Fault.Cause)
		for _, line := range found.Requests {
			fmt.Fprintln(a.out, "   ", a.style.Plain(string(line)))
		}
		switch {
		case found.written:
			fmt.Fprintln(a.out, a.style.Plain(fmt.Sprintf("    wrote %s; run it with: sandboxctl test %s%s", found.Test, forShell(p.source.Dir), found.flags)))
		case found.Test != "":
			fmt.Fprintln(a.out, a.style.Plain("    "+found.Test+" fails for this already"))
		}
	}
	for _, file := range p.Coverage {
		if len(file.Missed) > 0 {
			a.printFileCover(file)
		}
	}
	verdict := a.style.Good("no faults")
	if len(p.Finds) > 0 {
		verdict = a.style.Bad(render.Count(len(p.Finds), "fault"))
	}
	search := fmt.Sprintf(" in %s: %s with seed %d ran %s", p.Name, render.Count(p.Requests, "request"), seed, linesReached(p.covered))
	if p.Interrupted {
		search += ", and the search was interrupted"
	}
	fmt.Fprintln(a.out, verdict+a.style.Plain(search))
	_ = a.flush() // the writer remembers an error, and Run reports it
}
