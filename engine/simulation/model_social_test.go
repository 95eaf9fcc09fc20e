package simulation_test

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

func (t *turn) say(r engine.Say) {
	t.need(t.entity(r.Actor) != nil, engine.UnknownEntity)
	t.need(r.Text != "", engine.BadRequest)
	to, private := r.To.Get()
	t.need(!private || (t.entity(to) != nil && t.entity(to).IsPlayer), engine.UnknownEntity)
	t.said(r.Actor, to, r.Text)
}

func (t *turn) said(speaker, to, text string) {
	data := engine.Table{}.With("text", engine.String(text))
	if to != "" {
		data = data.With("to", engine.String(to))
	}
	t.announce(engine.Event{Name: "said", Actor: speaker, Data: data})
}

func (t *turn) setRole(id, role string, wanted bool) {
	p := t.anyone(id)
	t.need(role != "", engine.BadRequest)
	if !t.need(p != nil && p.IsPlayer, engine.UnknownEntity) {
		return
	}
	p.Roles = slices.DeleteFunc(p.Roles, func(held string) bool { return held == role })
	if wanted {
		p.Roles = append(p.Roles, role)
		slices.Sort(p.Roles)
	}
}

func (t *turn) custom(r engine.Custom) {
	actor, named := r.Fields.Field("actor").(engine.String)
	t.need(r.Name != "decree" || !named || script{turn: t}.hasRole(string(actor), "mayor"), engine.NoRole)
	t.answer(requestPacks[r.Name], "request")
}

func (t *turn) interact(r engine.Interact) {
	at, withBlock := r.At.Get()
	id, withMob := r.Target.Get()
	t.need(withBlock != withMob, engine.BadRequest)
	p := t.player(r.Actor)
	var hook engine.Hook
	if withBlock {
		t.succeeds(t.checkFilled(at))
		hook = items[t.blocks[cellOf(at)]].OnInteract
		chest := t.chestAt(cellOf(at))
		if chest != "" {
			t.succeeds(t.permitOpen(chest, engine.Agent{By: r.Actor, Cause: "interact"}))
		}
	} else {
		target := t.living(id)
		if target == nil {
			return
		}
		at = target.At
		if !target.IsPlayer {
			hook = mobs[target.Name].OnInteract
		}
	}
	t.need(p == nil || p.reaches(at), engine.OutOfReach)
	t.need(hook.Run != nil, engine.WrongKind)
	t.answer(hook.Pack, "on_interact")
}
