package loader

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
	"github.com/sandboxctl/sandboxctl/scripting"
)

const moduleFolder = "lib"

// readLua reads a Lua file. A module that cannot be read is a mistake only where a script requires it.
func (r *reader) readLua(file string) {
	s := r.source
	text, problems := s.ReadText(file)
	if len(problems) > 0 && problems[0].Pos.Line > 0 { // the file is there, and is not too large
		text, problems = s.readMended(file)
	}
	switch {
	case len(problems) == 0:
		s.Files[file] = text
	case strings.HasPrefix(file, moduleFolder+"/"):
		if s.unreadModules == nil {
			s.unreadModules = map[string]diag.Problem{}
		}
		s.unreadModules[file] = problems[0]
	default:
		r.fail(problems...)
	}
}

// readMended reads Lua whose comments may be in any encoding.
func (s *Source) readMended(file string) (text string, problems diag.Problems) {
	data, err := fs.ReadFile(s.FS, file)
	if err == nil {
		text, err = textfile.ReadAll(strings.NewReader(scripting.MendComments(string(data))), tomltree.MaxBytes)
	}
	if err != nil {
		return "", diag.Problems{FileProblem(s.Path(file), err)}
	}
	return text, nil
}

// moduleErrors returns why modules could not be read, as scripts are told it.
func (s *Source) moduleErrors() map[string]*scripting.Error {
	failures := map[string]*scripting.Error{}
	for file, problem := range s.unreadModules {
		failures[file] = &scripting.Error{File: s.Name + "/" + file, Line: problem.Pos.Line, Message: problem.Message}
	}
	return failures
}

// CheckModules compiles the modules that did not load with their packs. It warns of each that could not,
// unless that is among the known problems.
func (s *Set) CheckModules(known diag.Problems) (warnings diag.Problems) {
	warn := func(problem diag.Problem) {
		if !slices.Contains(known, problem) {
			warnings.Warnf(problem.Pos, "this module cannot be required: %s", problem.Message)
		}
	}
	for _, source := range s.Sources {
		for _, file := range slices.Sorted(maps.Keys(source.unreadModules)) {
			warn(source.unreadModules[file])
		}
		for _, file := range source.filesIn(moduleFolder) {
			if failure, ok := errors.AsType[*scripting.Error](s.packLua[source].Check(file)); ok {
				warn(diag.Problem{Pos: diag.Pos{File: source.Path(file), Line: failure.Line}, Message: failure.Message})
			}
		}
	}
	return warnings
}
