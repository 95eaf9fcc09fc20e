package console

import (
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// use does what a button, a field or a slot stands for.
func (t *turn) use(control screen.Control) error {
	if control.Send == "" {
		if control.Close {
			t.seat = seatState{}
		}
		return nil
	}
	value, err := engine.ParseJSON([]byte(control.Send))
	request, isTable := value.(engine.Table)
	if err != nil || !isTable {
		return &scripting.Failure{Message: "a control must send a request"}
	}
	if control.Field != "" {
		request = request.With(control.Field, t.typedValue(request, control))
	}
	t.used, err = t.sendOwn(request)
	t.closes = control.Close
	return err
}

// typedValue reads what was typed as the type that the request declares. What does not fit stays text, for the decoder to name.
func (t *turn) typedValue(request engine.Table, control screen.Control) engine.Value {
	field, err := t.fieldOf(request, control.Field)
	if err != nil || field.Type == "string" || field.Type == "any" {
		return engine.String(control.Value)
	}
	value, err := engine.ParseJSON([]byte(control.Value))
	if err != nil {
		return engine.String(control.Value)
	}
	return value
}

func (t *turn) fieldOf(request engine.Table, name string) (engine.FieldDef, error) {
	rules := t.Table.World().Rules()
	kind, _ := request.Field("type").(engine.String)
	def, known := rules.DescribeRequest(string(kind))
	if !known {
		return engine.FieldDef{}, fmt.Errorf("unknown request type %.64q%s", string(kind), suggest.Choices(string(kind), rules.RequestTypes()))
	}
	fields, declared := def.Fields.Get()
	if !declared {
		return engine.FieldDef{Name: name, Type: "any"}, nil
	}
	i := slices.IndexFunc(fields, func(field engine.FieldDef) bool { return field.Name == name })
	if i < 0 {
		return engine.FieldDef{}, fmt.Errorf("%s has no field %.64q", def.Type, name)
	}
	return fields[i], nil
}

// Check implements screen.World.
func (t *turn) Check(request engine.Table, field string) (err error) {
	if field != "" {
		_, err = t.fieldOf(request, field)
	} else {
		_, err = t.asOwn(request)
	}
	return err
}

// asOwn returns a request with the player as its actor, even for an operator, or why it is not well-formed.
func (t *turn) asOwn(request engine.Table) (engine.Table, error) {
	rules := t.Table.World().Rules()
	request = withActor(request, t.Player, rules)
	_, err := rules.RequestFromTable(request)
	return request, err
}

// sendOwn sends a request that the person made, rather than the console.
func (t *turn) sendOwn(request engine.Table) (engine.Table, error) {
	request, err := t.asOwn(request)
	if err != nil {
		return request, &scripting.Failure{Message: err.Error()}
	}
	t.waiting = append(t.waiting, []engine.Table{request})
	return request, nil
}
