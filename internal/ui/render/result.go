package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	followUpMark = "+ "
	gap          = "  "

	minPlaceWidth = 5
	maxTypeWidth  = 32 // a longer type sticks out, and widens no other line
)

// Results lays out a run's results in three columns: the place, the request's type, and what came of it.
// Lines are written as they come, so a column widens for an entry that does not fit, and stays so.
type Results struct {
	style                 Style
	placeWidth, typeWidth int
}

// Results returns columns with room for every request type of the rules, and for a pack's as a follow-up.
func (s Style) Results(rules *engine.GameRules) *Results {
	c := &Results{style: s, placeWidth: minPlaceWidth}
	for _, kind := range rules.RequestTypes() {
		if _, ofPack := rules.Request(kind); ofPack {
			kind = followUpMark + kind
		}
		c.fitType(s.Plain(kind))
	}
	return c
}

func (c *Results) fitType(kind string) {
	if width := utf8.RuneCountInString(kind); width <= maxTypeWidth {
		c.typeWidth = max(c.typeWidth, width)
	}
}

// Append appends one line that says what came of a request, and any traceback below it.
func (c *Results) Append(b []byte, r engine.Result) []byte {
	s := c.style
	place := strconv.Itoa(r.Origin.Line)
	if r.Origin.File != "" {
		place = s.Plain(r.Origin.File) + ":" + place
	}
	kind := s.Plain(r.Request.Type())
	if r.FollowUp {
		kind = followUpMark + kind
	}
	c.placeWidth = max(c.placeWidth, utf8.RuneCountInString(place))
	c.fitType(kind)
	b = fmt.Appendf(b, "%s"+gap+"%-*s"+gap, s.Dim(fmt.Sprintf("%*s", c.placeWidth, place)), c.typeWidth, kind)
	if r.Rejection != nil {
		b = append(b, s.Bad(Story(r))...)
		return c.appendTraceback(append(b, '\n'), r.Rejection)
	}
	b = append(append(b, s.Plain(Story(r))...), '\n')
	for _, event := range r.Events {
		b = c.appendTraceback(b, event.Failure)
	}
	return b
}

// AppendAgain appends the line that stands for a result's repetitions.
func (c *Results) AppendAgain(b []byte, times int) []byte {
	return c.appendNote(b, "and "+Count(times, "more time"))
}

func (c *Results) appendTraceback(b []byte, failure *engine.Rejection) []byte {
	if failure != nil {
		for line := range strings.Lines(failure.Traceback) {
			b = c.appendNote(b, gap+strings.TrimSpace(line))
		}
	}
	return b
}

// appendNote appends a line that has only the last column.
func (c *Results) appendNote(b []byte, text string) []byte {
	return fmt.Appendf(b, "%*s%s\n", c.placeWidth+c.typeWidth+2*len(gap), "", c.style.Dim(text))
}

// Story tells a result in words.
func Story(r engine.Result) string {
	if r.Rejection != nil {
		return fmt.Sprintf("rejected (%s): %s", r.Rejection.Code, r.Rejection.Message)
	}
	request := r.Request
	action, isAction := request.(engine.Action)
	if isAction {
		request = action.Plain()
	}
	var parts []string
	if opening := opening(request); opening != "" {
		parts = append(parts, opening)
	}
	for _, event := range r.Events {
		if isAction && event.Name != engine.EventMined {
			parts = append(parts, tell(event, nil)) // the request names only one of its steps' containers
		} else {
			parts = append(parts, tell(event, request))
		}
	}
	if id, ok := placedChest(r); ok {
		parts = append(parts, "its ID is "+id)
	} else if r.Output != nil {
		parts = append(parts, string(engine.AppendJSON(nil, r.Output)))
	}
	if len(parts) == 0 {
		return "ok"
	}
	return strings.Join(parts, "; ")
}

// placedChest returns the ID of the chest that a request placed, if it did.
func placedChest(r engine.Result) (id string, ok bool) {
	_, placed := r.Request.(engine.Place)
	output, _ := r.Output.(engine.Table)
	text, named := output.Field("id").(engine.String)
	return string(text), placed && named
}

// opening says what a request did that its events do not.
func opening(request engine.Request) string {
	switch r := request.(type) {
	case engine.Tick:
		return "time passed"
	case engine.Join:
		return r.Actor + " joined"
	case engine.Leave:
		return r.Actor + " left"
	case engine.Spawn:
		return fmt.Sprintf("%s appeared at %v as %s", r.Mob, r.At, r.ID)
	case engine.Move:
		return fmt.Sprintf("%s moved to %v", r.Actor, r.At)
	case engine.Hit:
		return r.Actor + " hit " + r.Target
	case engine.Interact:
		at, withBlock := r.At.Get()
		if withBlock {
			return fmt.Sprintf("%s interacted with the block at %v", r.Actor, at.Cell())
		}
		return r.Actor + " interacted with " + r.Target.Or("")
	case engine.Grant:
		return r.Target + " has the role " + r.Role
	case engine.Revoke:
		return r.Target + " no longer has the role " + r.Role
	case engine.AddEffect:
		lasts := strings.ReplaceAll(r.Duration.String(), "_", " ")
		if ticks, counted := r.Duration.Ticks(); counted {
			lasts = Count(int(ticks), "tick")
		}
		return fmt.Sprintf("%s gained %s %v (%s)", r.Target, r.Effect, r.Value.Or(1), lasts)
	case engine.Enchant:
		return fmt.Sprintf("the gear that %s holds gained %s %v", r.Target, r.Effect, r.Value.Or(1))
	}
	return ""
}

// Chat puts a "said" event into words, on one line, and reports whether the event is one.
func Chat(e engine.Event) (line string, isChat bool) {
	text, hasText := e.Data.Field("text").(engine.String)
	to, private := e.Data.Field("to").(engine.String)
	others := e.Data.With("text", nil)
	if private {
		others = others.With("to", nil)
	}
	if e.Name != engine.EventSaid || !hasText || others.Size() > 0 {
		return "", false
	}
	line = "said"
	if e.Actor != "" {
		line = e.Actor + " said"
	}
	if private {
		line += " to " + string(to)
	}
	return textfile.Printable(line + ": " + string(text)), true
}

func tell(e engine.Event, request engine.Request) string {
	line, isChat := Chat(e)
	if isChat {
		return line
	}
	if e.Actor == "" && e.Target == "" && e.Failure == nil {
		return tellAsItIs(e) // a script's own, whatever it is called
	}
	switch e.Name {
	case engine.EventDamage:
		return fmt.Sprintf("%s lost %d HP%s", e.Target, e.Amount, blame(e.Agent))
	case engine.EventHeal:
		return fmt.Sprintf("%s gained %d HP", e.Target, e.Amount)
	case engine.EventDeath:
		return e.Target + " died" + blame(e.Agent)
	case engine.EventEffectExpired:
		return e.Target + "'s " + e.Effect + " wore off"
	case engine.EventScriptFailed:
		return fmt.Sprintf("a script failed and was passed over (%s): %s", e.Failure.Code, e.Failure.Message)
	case engine.EventMined, engine.EventPlaced, engine.EventConsumed, engine.EventUsed:
		return e.Actor + " " + e.Name + " " + e.Item + where(request)
	case engine.EventStored, engine.EventLooted, engine.EventCrafted:
		return fmt.Sprintf("%s %s %d %s%s", e.Actor, e.Name, e.Amount, e.Item, where(request))
	case engine.EventFound, engine.EventDropped, engine.EventPickedUp:
		return fmt.Sprintf("%s %s %d %s", e.Actor, strings.ReplaceAll(e.Name, "_", " "), e.Amount, e.Item)
	}
	return tellAsItIs(e)
}

func tellAsItIs(e engine.Event) string {
	fields := e.Describe()
	if e.Name != "" {
		fields = fields.With("event", nil)
	}
	if fields.Size() == 0 {
		return e.Name
	}
	return strings.TrimSpace(e.Name + " " + fields.String())
}

// blame names whoever a script says has done some damage. A hit names its attacker already.
func blame(agent *engine.Agent) string {
	if agent == nil || agent.By == "" || agent.Cause == (engine.Hit{}).Type() {
		return ""
	}
	return fmt.Sprintf(" (%s, by %s)", agent.Cause, agent.By)
}

func where(request engine.Request) string {
	switch r := request.(type) {
	case engine.Mine:
		return " at " + r.At.Cell().String()
	case engine.Place:
		return " at " + r.At.Cell().String()
	case engine.Store:
		return " in " + r.Container
	case engine.Loot:
		return " from " + r.Container
	}
	return ""
}
