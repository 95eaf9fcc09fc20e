package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// AppendResult appends one line that says what came of a request, and any traceback below it.
func (s Style) AppendResult(b []byte, r engine.Result) []byte {
	place := strconv.Itoa(r.Origin.Line)
	if r.Origin.File != "" {
		place = r.Origin.File + ":" + place
	}
	kind := r.Request.Type()
	if r.FollowUp {
		kind = "+ " + kind
	}
	b = fmt.Appendf(b, "%s  %-10s  ", s.Dim(fmt.Sprintf("%5s", place)), s.Plain(kind))
	if r.Rejection != nil {
		b = append(b, s.Bad(fmt.Sprintf("rejected (%s): %s", r.Rejection.Code, r.Rejection.Message))...)
		return s.appendTraceback(append(b, '\n'), r.Rejection)
	}
	b = append(append(b, s.Plain(story(r))...), '\n')
	for _, event := range r.Events {
		b = s.appendTraceback(b, event.Failure)
	}
	return b
}

// AppendAgain appends the line that stands for a result's repetitions.
func (s Style) AppendAgain(b []byte, times int) []byte {
	return fmt.Appendf(b, "%19s%s\n", "", s.Dim("and "+Count(times, "more time")))
}

func (s Style) appendTraceback(b []byte, failure *engine.Rejection) []byte {
	if failure != nil {
		for line := range strings.Lines(failure.Traceback) {
			b = fmt.Appendf(b, "%21s%s\n", "", s.Dim(strings.TrimSpace(line)))
		}
	}
	return b
}

// story tells a successful request in words.
func story(r engine.Result) string {
	var parts []string
	if opening := opening(r.Request); opening != "" {
		parts = append(parts, opening)
	}
	for _, event := range r.Events {
		parts = append(parts, tell(event, r.Request))
	}
	if _, placed := r.Request.(engine.Place); placed && r.Output != nil {
		parts = append(parts, fmt.Sprintf("its ID is %s", r.Output.(engine.Table).Field("id")))
	} else if r.Output != nil {
		parts = append(parts, string(engine.AppendJSON(nil, r.Output)))
	}
	if len(parts) == 0 {
		return "ok"
	}
	return strings.Join(parts, "; ")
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

func tell(e engine.Event, request engine.Request) string {
	if e.Actor == "" && e.Target == "" && e.Failure == nil { // a script's own, whatever it is called
		if e.Data.Size() == 0 {
			return e.Name
		}
		return strings.TrimSpace(e.Name + " " + e.Data.String())
	}
	switch e.Name {
	case engine.EventDamage:
		return fmt.Sprintf("%s lost %d HP", e.Target, e.Amount)
	case engine.EventHeal:
		return fmt.Sprintf("%s gained %d HP", e.Target, e.Amount)
	case engine.EventDeath:
		return e.Target + " died"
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
	return string(e.AppendJSON(nil))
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
