package engine

import "strings"

// Say makes a "said" event: for everybody, or with To for one player who is in, and the speaker.
type Say struct {
	Actor, Text string
	To          Optional[string]
}

// Type returns "say".
func (Say) Type() string { return "say" }

func (r Say) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "text", &r.Text, textFormat)
	optional(c, "to", &r.To, textFormat)
	return decoded(c, r)
}

func (r Say) handle(tx *Tx) (Value, error) {
	if _, err := tx.world.entity(r.Actor); err != nil {
		return nil, err
	}
	if r.To.given && tx.world.absent.Has(r.To.value) {
		return nil, reject(UnknownEntity, "%q is %v", r.To.value, anAbsentPlayer)
	}
	return nil, tx.say(r.Actor, r.To, r.Text)
}

// Say makes a "said" event that has no speaker: for one player, or with "" for everybody.
func (tx *Tx) Say(playerID, text string) error {
	return tx.say("", Optional[string]{playerID, playerID != ""}, strings.Clone(text))
}

func (tx *Tx) say(speaker string, to Optional[string], text string) error {
	if err := checkShortText("text", text, MaxChat); err != nil {
		return err
	}
	data := Table{}.With("text", String(text))
	if to.given {
		listener, err := tx.world.anyPlayer(to.value, "hear what is said")
		if err != nil {
			return err
		}
		data = data.With("to", String(listener.ID()))
	}
	tx.emit(Event{Name: EventSaid, Actor: speaker, Data: data})
	return nil
}
