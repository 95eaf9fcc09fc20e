package engine

import (
	"fmt"
	"strings"
)

// Craft takes a recipe's inputs from a player's inventory, lowest slots first, and puts its output on
// the empty cursor. A chest with contents is never an input.
type Craft struct{ Actor, Recipe string }

// Type returns "craft".
func (Craft) Type() string { return "craft" }

func (r Craft) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "recipe", &r.Recipe, textFormat)
	return r
}

func (r Craft) handle(tx *Tx) (Value, error) {
	player, err := tx.world.player(r.Actor)
	if err != nil {
		return nil, err
	}
	recipe, err := tx.world.config.rules.recipes.find(r.Recipe)
	if err != nil {
		return nil, err
	}
	if err := player.checkCursorEmpty(); err != nil {
		return nil, err
	}
	var lacking []Ingredient
	if player.inventory, lacking = player.inventory.take(recipe.def.inputs...); len(lacking) > 0 {
		needs := make([]string, len(lacking))
		for i, need := range lacking {
			needs[i] = fmt.Sprintf("%d more %s", need.Count, need.Item)
		}
		return nil, reject(MissingIngredients, "for %s, %s's inventory needs %s", r.Recipe, r.Actor, strings.Join(needs, " and "))
	}
	player.cursor = recipe.def.output
	tx.emit(Event{Name: EventCrafted, Actor: r.Actor, Item: player.cursor.item.ID(), Amount: player.cursor.count})
	tx.store(player)
	return nil, nil
}

// Consume uses up one consumable from a player's cursor: its effects are added, then it heals.
type Consume struct{ Actor string }

// Type returns "consume".
func (Consume) Type() string { return "consume" }

func (r Consume) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	return r
}

func (r Consume) handle(tx *Tx) (Value, error) {
	player, held, err := tx.world.playerHolding(r.Actor)
	if err != nil {
		return nil, err
	}
	if held.item.Kind() != KindConsumable || len(held.slots()) > 0 {
		return nil, reject(WrongKind, "%s cannot be consumed", held.item)
	}
	player.cursor = held.less(1)
	tx.emit(Event{Name: EventConsumed, Actor: r.Actor, Item: held.item.ID()})
	if err := tx.addEffects(player, held.item.def.effects...); err != nil {
		return nil, err
	}
	tx.heal(player, held.item.Heal())
	tx.store(player)
	return nil, nil
}
