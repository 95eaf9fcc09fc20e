package console

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// readFile plays a file to its end. Whatever stops that is an error at a place in the file.
func (t *turn) readFile(file *File) error {
	problem := func(line int, message string) error {
		return diag.Problems{{Pos: diag.Pos{File: file.Name, Line: line}, Message: message}}
	}
	if t.Console.File == nil {
		return problem(0, fmt.Sprintf("%s reads no file; for a batch of requests, use run", t.frame.Title))
	}
	_, err := t.callWithin(engine.LoadBudget, t.Console.File, engine.String(file.Text), engine.String(file.Name))
	if err == nil {
		err = t.sendAll()
	}
	if failure, ok := errors.AsType[*scripting.Failure](err); ok {
		return problem(lineOf(failure.Place, file.Text), failure.Message)
	}
	if fault, ok := errors.AsType[*engine.Rejection](err); ok {
		return problem(0, fault.Message)
	}
	if t.batch {
		t.frame.Output = append([]engine.Value{}, t.output...)
	}
	return err
}

// lineOf returns the line that a place names, or 0. A path counts lists from 1, and is followed as far as it exists.
func lineOf(place engine.Value, text string) int {
	switch place := place.(type) {
	case engine.Number:
		return int(min(max(place, 0), 1<<30))
	case engine.Table:
		value, err := new(rawjson.Tree).Parse([]byte(text), engine.MaxValueDepth)
		if err != nil {
			return 0
		}
		for _, step := range place.All() {
			inner := within(value, step)
			if !inner.Exists() {
				break
			}
			value = inner
		}
		return 1 + strings.Count(text[:value.Offset()], "\n")
	}
	return 0
}

func within(value rawjson.Value, step engine.Value) rawjson.Value {
	switch value.Kind() {
	case rawjson.Object:
		for name, member := range value.Members() {
			if step == engine.String(name.Text()) {
				return member
			}
		}
	case rawjson.List:
		index := engine.Number(0)
		for item := range value.Elements() {
			index++
			if step == index {
				return item
			}
		}
	}
	return rawjson.Value{}
}
