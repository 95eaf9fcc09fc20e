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
fields. A "?" marks an optional field, and "(operator)" a request that is not for players.`,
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
	Fields    []listedField `json:"fields"`
	AnyFields bool          `json:"any_fields,omitzero"` // the pack declares none, so none is checked
}

type listedField struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Optional bool     `json:"optional"`
	Min      *float64 `json:"min,omitzero"`
	Max      *float64 `json:"max,omitzero"`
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
	bound := func(n engine.Optional[float64]) *float64 {
		if value, given := n.Get(); given {
			return &value
		}
		return nil
	}
	fields, declared := def.Fields.Get()
	r := listedRequest{Type: def.Type, Pack: def.Handle.Pack, Help: def.Help, Operator: def.Operator, AnyFields: !declared}
	for _, field := range fields {
		r.Fields = append(r.Fields, listedField{field.Name, field.Type, field.Optional, bound(field.Min), bound(field.Max)})
	}
	return r
}

func (a *app) printRequest(r listedRequest) {
	var marks, fields []string
	if r.Pack != "" {
		marks = append(marks, "from "+r.Pack)
	}
	if r.Operator {
		marks = append(marks, "operator")
	}
	heading := a.style.Bold(r.Type)
	if len(marks) > 0 {
		heading += a.style.Plain(" (" + strings.Join(marks, ", ") + ")")
	}
	if r.Help != "" {
		heading += ": " + a.style.Plain(r.Help)
	}
	fmt.Fprintln(a.out, heading)
	for _, field := range r.Fields {
		fields = append(fields, field.String())
	}
	if r.AnyFields {
		fields = []string{"any fields"}
	}
	if len(fields) > 0 {
		fmt.Fprintln(a.out, "   ", a.style.Dim(strings.Join(fields, ", ")))
	}
}

func (f listedField) String() string {
	text := f.Name + ": " + f.Type
	if f.Optional {
		text = f.Name + "?: " + f.Type
	}
	if f.Min != nil {
		text += " from " + strconv.FormatFloat(*f.Min, 'f', -1, 64)
	}
	if f.Max != nil {
		text += " up to " + strconv.FormatFloat(*f.Max, 'f', -1, 64)
	}
	return text
}
