-- What cards' names mean, and the decks and heroes that players choose from.
local abilities = require("abilities")

---@class gwent.Card a minion or a hero, with the keys of the input format
---@field name string
---@field mana integer
---@field description string
---@field colors string[]
---@field attackDamage? integer
---@field health? integer

---@class gwent.Kind
---@field row? "front"|"back"
---@field tank? boolean
---@field ability? string
---@field amount? integer
---@field short? string

local catalog = {
  minions = sandbox.data("minions"), ---@type table<string, gwent.Kind>
  heroes = sandbox.data("heroes"), ---@type table<string, gwent.Kind>
  decks = sandbox.data("decks"),
}

---@param name string a minion's or a hero's
---@return gwent.Ability?
---@return integer? amount
function catalog.ability(name)
  local hero = catalog.heroes[name]
  if hero then return abilities.hero[hero.ability], hero.amount end
  local minion = catalog.minions[name]
  return minion.ability and abilities.minion[minion.ability], minion.amount
end

---@param name string a minion's or a hero's
---@return string? # what is special about it, for players
function catalog.explain(name)
  local ability, amount = catalog.ability(name)
  if ability then return ability.text:format(amount) end
  return catalog.minions[name].tank and "enemies must hit tanks first" or nil
end

---@param id string a key of data/decks.toml
---@return gwent.Card[]
function catalog.deck(id)
  local deck, cards = catalog.decks[id], {}
  for name, entry in pairs(deck.cards) do
    local card = sandbox.copy(entry)
    card.name, card.colors, card.count = name, deck.colors, nil
    for _ = 1, entry.count do
      cards[#cards + 1] = card
    end
  end
  return cards
end

---@param name string a key of data/heroes.toml
---@return gwent.Card
function catalog.hero(name)
  local card = sandbox.copy(catalog.heroes[name].card)
  card.name = name
  return card
end

return catalog
