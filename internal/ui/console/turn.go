package console

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// maxHeld bounds the bytes of all that one input says, outputs and has waiting to be sent.
const maxHeld = 1 << 30

// A turn is the handling of one input.
type turn struct {
	*Seat
	input   Input
	frame   *Frame
	state   engine.Table
	seat    seatState
	room    image.Point // for the function that is called
	output  []engine.Value
	batch   bool
	waiting [][]engine.Table // chains of requests; the last is sent first
	command engine.Table     // the request that the person typed as a command, if they did
	used    engine.Table     // or that they sent by a control
	closes  bool             // that control closes the dialog
	sent    int
	held    int64

	censored engine.WorldState
	censor   func(engine.Table) engine.Table // of that state
}

func newTurn(s *Seat, input Input) *turn {
	if input.Map {
		s = s.onMap()
	}
	c := s.Console
	input.Width = min(max(cmp.Or(input.Width, 80), 1), screen.MaxSide)
	input.Height = min(max(cmp.Or(input.Height, 24), 1), screen.MaxSide)
	frame := &Frame{
		Title: textfile.Printable(cmp.Or(c.Title, "sandboxctl")), Help: screen.Plain(c.Help).String(),
		Lines: c.Line != nil || c.Pack == "", TickRate: c.TickRate,
	}
	if c.Prompt != nil {
		frame.Prompt = new(textfile.Printable(*c.Prompt))
	} else if c.Pack == "" && len(c.Keys) == 0 {
		frame.Prompt = new("> ")
		frame.Help = fallbackHelp + commandHelp(s.Table.World().Rules())
	}
	for _, key := range c.Keys {
		frame.Keys = append(frame.Keys, Key{key.Keys, textfile.Printable(key.Label), textfile.Printable(key.Help)})
	}
	t := &turn{Seat: s, input: input, frame: frame, room: image.Pt(input.Width, input.Height)}
	t.seat, t.state = splitState(input.State)
	return t
}

// onMap returns the seat with only the parts of its console that go with the page's own map.
func (s Seat) onMap() *Seat {
	c := s.Console
	s.Console = &loader.Console{Pack: c.Pack, Pos: c.Pos, Start: c.Start, Stop: c.Stop, HUDs: c.HUDs, Dialogs: c.Dialogs}
	s.Console.Keys = slices.DeleteFunc(slices.Clone(c.Keys), func(key loader.Key) bool { return !key.Map })
	return &s
}

func (t *turn) play() error {
	if file := t.input.File; file != nil {
		if err := t.readFile(file); err != nil || t.batch {
			return err
		}
	}
	err := t.tell(t.input.Events)
	if err == nil {
		err = t.dispatch()
	}
	if err == nil {
		err = t.sendAll()
	}
	return t.report(err)
}

func (t *turn) dispatch() error {
	switch input := t.input; {
	case input.Start:
		return t.call(t.Console.Start)
	case input.Stop:
		return t.call(t.Console.Stop)
	case input.Use != nil:
		return t.use(*input.Use)
	case input.Chat != "":
		return t.chat(input.Chat)
	case input.Line != nil && t.seat.focused.Field != "":
		control := t.seat.focused
		control.Value = *input.Line
		return t.use(control)
	case t.seat.takes(input.Key):
		return t.steer(input.Key)
	case input.Line != nil && t.isCommand(*input.Line):
		return t.sendCommand(*input.Line)
	case input.Line != nil && t.Console.Pack == "":
		return t.sendJSON(*input.Line)
	case input.Line != nil:
		return t.call(t.Console.Line, engine.String(*input.Line))
	}
	for _, key := range t.Console.Keys {
		if slices.Contains(key.Keys, t.input.Key) {
			return t.call(key.Press, engine.String(t.input.Key))
		}
	}
	return nil
}

// report says what ended an input, unless it is the Table's error, which it returns.
func (t *turn) report(err error) error {
	if fault, isFault := errors.AsType[*engine.Rejection](err); isFault {
		t.frame.Faults++
		t.frame.Failures = append(t.frame.Failures, fault)
	} else if _, isFailure := errors.AsType[*scripting.Failure](err); !isFailure {
		return err
	}
	t.frame.Said = append(t.frame.Said, screen.Alarm(err.Error()))
	return nil
}

// fault is a mistake of the console's that no line of it can be blamed for.
func (t *turn) fault(err error) error {
	return &engine.Rejection{Code: engine.ScriptError, Message: fmt.Sprintf("%v: console: %v", t.Console.Pos, err)}
}

func (t *turn) call(fn scripting.ConsoleFunc, args ...engine.Value) error {
	if fn == nil {
		return nil
	}
	_, err := t.callWithin(engine.RequestBudget, fn, args...)
	return err
}

func (t *turn) callWithin(budget func(settings engine.Table) engine.Budget, fn scripting.ConsoleFunc, args ...engine.Value) (engine.Value, error) {
	world := t.Table.World()
	ui := &scripting.UI{
		Player: t.Player, Operator: t.Operator, Interactive: !t.input.Piped, Width: t.room.X, Height: t.room.Y, State: t.state,
	}
	if t.Censor != nil {
		ui.Censor = t.censorOf(world)
	}
	if !t.Operator {
		ui.Complete = func(request engine.Table) engine.Table { return withActor(request, t.Player, world.Rules()) }
	}
	returned, err := fn(world, budget(world.Settings()), ui, args...)
	if _, onPurpose := errors.AsType[*scripting.Failure](err); err != nil && !onPurpose {
		return nil, err
	}
	return returned, cmp.Or(t.take(ui), err)
}

// censorOf keeps a state's censor for all the calls that see that state, since it remembers what guards have said.
func (t *turn) censorOf(world engine.WorldState) func(engine.Table) engine.Table {
	if t.censor == nil || !world.Same(t.censored) {
		t.censored = world
		t.censor = t.Censor(world)
	}
	return t.censor
}

// take keeps what a call left behind.
func (t *turn) take(ui *scripting.UI) error {
	t.state = ui.State
	t.batch = t.batch || ui.Batch
	t.frame.Quit = t.frame.Quit || ui.Quit
	t.output = append(t.output, ui.Output...)
	t.held += engine.NewList(ui.Output...).Bytes() + engine.NewList(ui.Said...).Bytes()
	for _, chain := range slices.Backward(ui.Sent) {
		for _, request := range chain {
			t.held += request.Bytes()
		}
		t.waiting = append(t.waiting, chain)
	}
	if t.held+t.state.Bytes() > maxHeld {
		return t.fault(errors.New("one input has said, sent and output more than the limit of 1 GiB"))
	}
	for _, said := range ui.Said {
		text, err := screen.ParseText(said)
		if err != nil {
			return t.fault(err)
		}
		t.frame.Said = append(t.frame.Said, text)
	}
	return nil
}

// sendAll sends what waits. What a result leads to is sent before what was waiting already.
func (t *turn) sendAll() error {
	for len(t.waiting) > 0 {
		last := len(t.waiting) - 1
		request, rest := t.waiting[last][0], t.waiting[last][1:]
		t.sent++
		if t.sent > t.MaxRequests {
			return t.fault(fmt.Errorf("one input has led to more than the limit of %d requests", t.MaxRequests))
		}
		envelope, err := engine.EnvelopeOf(request)
		if err != nil {
			return t.fault(err)
		}
		results, err := t.Table.Submit(envelope)
		if err != nil {
			return err
		}
		t.waiting[last] = rest
		if len(rest) == 0 || !results[0].OK() {
			t.waiting = t.waiting[:last]
		}
		if err := t.deliver(request, results); err != nil {
			return err
		}
	}
	return nil
}

func (t *turn) deliver(request engine.Table, results []engine.Result) (err error) {
	own := results[0]
	if request == t.used && t.closes && own.OK() {
		t.seat = seatState{} // before the events, which may open another
	}
	switch {
	case t.Console.Result != nil && request != t.command && request != t.used:
		err = t.call(t.Console.Result, own.Describe(), request)
	case own.Code() == engine.Paused:
		t.frame.Said = append(t.frame.Said, screen.Alarm(own.Rejection.Message+"; send a join, or set pause_when_empty = false"))
	case own.Rejection != nil:
		t.frame.Said = append(t.frame.Said, screen.Alarm(own.Rejection.Message))
	case request == t.command, t.Console.Pack == "" && request != t.used:
		t.recount(own)
	}
	for i := 0; i < len(results) && err == nil; i++ {
		err = t.tell(results[i].Events)
	}
	return err
}

// recount says what came of a request, but for the events that are told elsewhere.
func (t *turn) recount(result engine.Result) {
	untold := slices.DeleteFunc(slices.Clone(result.Events), func(event engine.Event) bool {
		return t.Console.Event != nil || t.input.Map || isForScreen(event)
	})
	if len(untold) == 0 && result.Output == nil && slices.ContainsFunc(result.Events, isForScreen) {
		return
	}
	result.Events = untold
	story := render.Story(result)
	if text, isText := result.Output.(engine.String); isText && len(untold) == 0 && t.command.Size() > 0 {
		story = string(text)
	}
	t.frame.Said = append(t.frame.Said, screen.Plain(story))
}

// isForScreen reports whether an event is one of the engine's that every console shows alike.
func isForScreen(event engine.Event) bool {
	return event.Pack == "" && (event.Name == engine.EventSaid || event.Name == engine.EventOpenDialog)
}

// tell hands events to the console. Chat and scripts that failed are always said, except beside the page's map, which has its own log.
func (t *turn) tell(events []engine.Event) error {
	for _, event := range events {
		if event.Name == engine.EventDeath && event.Target == t.Player {
			t.seat = seatState{} // or a dialog would hide it
		}
		switch {
		case isForScreen(event) && event.Name == engine.EventOpenDialog:
			t.openDialog(event.Data)
		case t.input.Map:
		case isForScreen(event):
			t.frame.Said = append(t.frame.Said, chatLine(event))
		case event.Failure != nil:
			t.frame.Said = append(t.frame.Said, screen.Alarm(event.Failure.Message))
		case t.Console.Event != nil:
			err := t.call(t.Console.Event, event.Describe())
			if err != nil {
				return err
			}
		}
	}
	return nil
}
