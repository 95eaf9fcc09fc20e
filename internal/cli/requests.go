package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
)

func (a *app) requestsCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use:   "requests",
		Short: "List the types of request, with their fields",
		Long: `List every type of request that the engine and the loaded packs have, with what it does and its
fields. A "?" marks an optional field, and "(operator)" a request that is not for players. A request
that takes a role names it, and one that can be typed as a command shows how.`,
		Example: `  sandboxctl requests
  sandboxctl requests --pack mypack --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return a.requests(&f) },
	}
	f.register(command, "list the requests of the save in `FILE`")
	return command
}

// A listedRequest is one entry of what requests --json prints.
type listedRequest struct {
	Type      string        `json:"type"`
	Pack      string        `json:"pack,omitzero"` // none for a built-in one
	Help      string        `json:"help"`
	Operator  bool          `json:"operator"`
	Role      string        `json:"role,omitzero"`
	Command   string        `json:"command,omitzero"` // how it is typed
	Fields    []listedField `json:"fields"`
	AnyFields bool          `json:"any_fields,omitzero"` // the pack declares none, so none is checked
}

type listedField struct {
	Name     string   `json:"name,omitzero"` // a list's items have none
	Type     string   `json:"type"`
	Optional bool     `json:"optional"`
	Min      *float64 `json:"min,omitzero"`
	Max      *float64 `json:"max,omitzero"`

	Choices *engine.Table `json:"choices,omitzero"`
	Fields  []listedField `json:"fields,omitzero"` // of an object
	Items   *listedField  `json:"items,omitzero"`  // of a list
}

func (a *app) requests(f *reportFlags) error {
	world, err := a.openForReading(&f.worldFlags, nil)
	if err != nil {
		return err
	}
	var list []listedRequest
	for _, name := range world.Rules().RequestTypes() {
		def, _ := world.Rules().DescribeRequest(name)
		list = append(list, listRequest(def))
	}
	if f.json {
		a.printJSON(map[string]any{"requests": list})
		return nil
	}
	for _, request := range list {
		a.printRequest(request)
	}
	return nil
}

func listRequest(def engine.RequestDef) listedRequest {
	fields, declared := def.Fields.Get()
	return listedRequest{
		Type: def.Type, Pack: def.Handle.Pack, Help: def.Help, Operator: def.Operator, Role: def.Role, Command: def.Usage(),
		Fields: listFields(fields), AnyFields: !declared,
	}
}

func listFields(defs []engine.FieldDef) (fields []listedField) {
	for _, def := range defs {
		fields = append(fields, listField(def))
	}
	return fields
}

func listField(def engine.FieldDef) listedField {
	bound := func(n engine.Optional[float64]) *float64 {
		if value, given := n.Get(); given {
			return &value
		}
		return nil
	}
	f := listedField{Name: def.Name, Type: def.Type, Optional: def.Optional, Min: bound(def.Min), Max: bound(def.Max)}
	if def.Choices.Size() > 0 {
		f.Choices = &def.Choices
	}
	if def.Nested == nil {
		return f
	}
	f.Fields = listFields(def.Nested.Fields)
	if def.Nested.Items != nil {
		f.Items = new(listField(*def.Nested.Items))
		f.Items.Name = ""
	}
	return f
}

func (a *app) printRequest(r listedRequest) {
	var marks []string
	if r.Pack != "" {
		marks = append(marks, "from "+r.Pack)
	}
	if r.Operator {
		marks = append(marks, "operator")
	}
	if r.Role != "" {
		marks = append(marks, "role "+r.Role)
	}
	heading := a.style.Bold(r.Type)
	if len(marks) > 0 {
		heading += a.style.Plain(" (" + strings.Join(marks, ", ") + ")")
	}
	if r.Help != "" {
		heading += ": " + a.style.Plain(r.Help)
	}
	fmt.Fprintln(a.out, heading)
	fields := joinFields(r.Fields)
	if r.AnyFields {
		fields = "any fields"
	}
	for _, line := range []string{fields, r.Command} {
		if line != "" {
			fmt.Fprintln(a.out, "   ", a.style.Dim(line))
		}
	}
}

func joinFields(fields []listedField) string {
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = f.Name + ": " + f.values()
		if f.Optional {
			texts[i] = f.Name + "?: " + f.values()
		}
	}
	return strings.Join(texts, ", ")
}

// values says what the field may hold.
func (f listedField) values() string {
	switch {
	case f.Choices != nil:
		var choices []string
		for _, choice := range f.Choices.All() {
			choices = append(choices, string(engine.AppendJSON(nil, choice)))
		}
		return strings.Join(choices, " | ")
	case f.Fields != nil:
		return "{" + joinFields(f.Fields) + "}"
	case f.Items != nil:
		return "[" + f.Items.values() + "]"
	}
	text := f.Type
	if f.Min != nil {
		text += " from " + strconv.FormatFloat(*f.Min, 'f', -1, 64)
	}
	if f.Max != nil {
		text += " up to " + strconv.FormatFloat(*f.Max, 'f', -1, 64)
	}
	return text
}
