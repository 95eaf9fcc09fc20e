-- The bag, a chest and the recipes are each a list of rows. ui.state.menu is the one that is open.
local crafting, hands, map, words = require("crafting"), require("hands"), require("map"), require("words")

local menus = {}

---@class base.Menu
---@field kind "bag"|"chest"|"craft"
---@field row integer the chosen one
---@field chest? string its ID
---@field putting? boolean whether a chest's menu shows the player's side
---@field recipes? string[] in the order of when it was opened, so that rows stay put

---@class base.Row
---@field name string
---@field item string
---@field note? string
---@field lack? string why it cannot be chosen
---@field held? base.Held
---@field recipe? sandbox.RecipeDef

local GEAR = { weapon = "wielded", armor = "worn", equipment = "worn" } -- by kind, which is also its container

-- Returns the name of the section that has a chest's slot, if it has sections.
local function section_of(chest, index)
  for _, section in ipairs(words.define(chest.item or "").sections or {}) do
    if index < section.size then return section.name end
    index = index - section.size
  end
end

---@param ctx sandbox.Context
---@param menu base.Menu
---@param me sandbox.Entity
---@return base.Row[] rows
---@return base.Row? chosen
function menus.rows(ctx, menu, me)
  local rows = {}
  if menu.kind == "craft" then
    local counts, blocks = hands.counts(me), map.blocks_in(ctx, map.in_reach(ctx, me))
    for _, id in ipairs(menu.recipes) do
      local recipe = sandbox.rules.recipes[id]
      if recipe then
        local lack = crafting.lack(recipe, counts, blocks)
        rows[#rows + 1] = { name = recipe.name, item = recipe.output, recipe = recipe, lack = lack }
      end
    end
  else
    local chest = menu.chest and not menu.putting and (ctx.entity(menu.chest) or {})
    for i, held in ipairs(chest and hands.stacks(menu.chest, chest.slots or {}) or hands.all(me)) do
      local note = GEAR[held.container] or held.container == "cursor" and "in hand" or nil
      if chest then note = section_of(chest, held.index) end
      rows[i] = { name = words.name(held), item = held.item, held = held, note = note }
    end
  end
  menu.row = math.max(math.min(menu.row, #rows), 1)
  return rows, rows[menu.row]
end

---Opens the recipes: first the hint's, then those that can be crafted, then by the share of inputs at hand.
---@param ctx sandbox.Context
---@param ui sandbox.UI
---@param me sandbox.Entity
function menus.open_craft(ctx, ui, me)
  local counts, blocks, ids, rank = hands.counts(me), map.blocks_in(ctx, map.in_reach(ctx, me)), {}, {}
  local _, hinted = crafting.hint(me, ui.state.stations)
  for id, recipe in pairs(sandbox.rules.recipes) do
    local have, need = 0, 0
    for item, count in pairs(recipe.inputs) do have, need = have + math.min(counts[item] or 0, count), need + count end
    ids[#ids + 1], rank[id] = id, id == hinted and 3 or not crafting.lack(recipe, counts, blocks) and 2 or have / need
  end
  table.sort(ids, function(a, b) return rank[a] > rank[b] end)
  ui.state.menu = { kind = "craft", row = 1, recipes = ids }
end

---Does the plain thing with a row: crafts it, moves it across, wears it or takes it off, consumes it or holds it.
---@param ui sandbox.UI
---@param row base.Row
function menus.choose(ui, row)
  local menu, held, kind = ui.state.menu, row.held, words.define(row.item).kind
  if row.lack then
    ui.fail(("%s needs %s."):format(row.name, row.lack))
  elseif row.recipe then
    hands.send(ui, { type = "craft", recipe = row.recipe.id, put_away = true })
  elseif menu.putting then
    hands.move(ui, held, menu.chest)
  elseif menu.chest or GEAR[held.container] then
    hands.move(ui, held, "inventory")
  elseif GEAR[kind or ""] then
    hands.move(ui, held, "worn")
  elseif kind == "consumable" then
    hands.send(ui, { type = "consume", index = held.container == "inventory" and held.index or nil })
  else
    menus.hold(ui, held)
  end
end

---Takes a stack in hand and goes back to the map, or puts away the one that is in hand.
---@param ui sandbox.UI
---@param held base.Held
function menus.hold(ui, held)
  if held.container == "cursor" then return hands.send(ui, { type = "store", container = "inventory" }) end
  ui.state.menu = nil
  hands.move(ui, held, "cursor")
end

return menus
