-- A furnace's data has `heat`, the items that its last fuel can still smelt, and `due` while it works.
local SMELT_TICKS = sandbox.data("machines").smelt_ticks
local OUTPUT_SLOT = 2

sandbox.finally(function()
  for id, item in pairs(sandbox.rules.items) do
    if item.extra.smelts_to then sandbox.item(id, { override = true, tags = { "smeltable" } }) end
  end
end)

---An item whose pack is away has no definition.
local function extra_of(stack)
  local item = stack and sandbox.rules.items[stack.item]
  return item and item.extra or {}
end

---Returns what the furnace would make next, if it has the heat and the room.
local function product(ctx, id, state)
  local made, output = extra_of(ctx.slot({ id, "input" })).smelts_to, ctx.slot({ id, "output" })
  if not made or not (state.heat or ctx.count({ id, "fuel" }, "#fuel") > 0) then return nil end
  local has_room = not output or (output.item == made and output.count < sandbox.rules.items[made].max_stack)
  return has_room and made or nil
end

local function smelt(ctx, id, state, made)
  if ctx.give({ id, "output" }, made) > 0 then return end
  ctx.take({ id, "input" }, "#smeltable")
  if not state.heat then
    state.heat = extra_of(ctx.slot({ id, "fuel" })).smelts or 1
    ctx.take({ id, "fuel" }, "#fuel")
  end
  state.heat = state.heat > 1 and state.heat - 1 or nil
end

local function kindle(ctx, at)
  local _, id = ctx.block(at)
  local state = ctx.data_of(at)
  if state.due or not product(ctx, id, state) then return end
  state.due = ctx.tick + SMELT_TICKS
  ctx.set_timer(at, SMELT_TICKS)
end

sandbox.item("furnace", {
  override = true,
  on_add = kindle, -- it may be placed with its contents
  on_change = kindle,
  on_timer = function(ctx, at)
    local _, id = ctx.block(at)
    local state = ctx.data_of(at)
    local made = product(ctx, id, state)
    state.due = nil
    if made then smelt(ctx, id, state, made) end -- which sets off on_change for the next
  end,
  on_interact = function(ctx, req)
    ctx.data_of(req.actor).furnace = req.at
    ctx.open(req.actor, "furnace", { at = req.at })
  end,
})

-- Players are never sent a block's data, so the view shows each the progress of the furnace that they last opened.
sandbox.view(function(ctx, player)
  local at = (ctx.data_of(player) or {}).furnace
  if at and ctx.block(at) == "furnace" and ctx.reaches(player, at) then return { due = ctx.data_of(at).due } end
end)

local function status(ctx, id, due)
  if due then return { bar = math.floor(100 - 100 * (due - ctx.tick) / SMELT_TICKS), max = 100, color = "#f08428" } end
  if not ctx.slot({ id, "input" }) then return { text = "Put in ore or raw food.", dim = true } end
  return { text = ctx.slot({ id, "fuel" }) and "Take out what is done." or "It needs coal or wood.", dim = true }
end

---A button for each thing in the bag that the furnace takes. They send built-in requests, which check the reach.
local function offers(ctx, player, id)
  local rows, wanted = {}, {}
  for _, tag in ipairs { "smeltable", "fuel" } do
    for _, item in ipairs(sandbox.rules.tags[tag]) do wanted[item] = tag == "fuel" and "Burn" or "Smelt" end
  end
  for i, stack in ipairs(ctx.entity(player).inventory) do
    local verb = wanted[stack.item or ""]
    if verb then
      wanted[stack.item] = nil
      rows[#rows + 1] = {
        button = ("%s %d %s"):format(verb, stack.count, sandbox.rules.items[stack.item].name), icon = stack.item,
        send = { type = "loot", container = "inventory", index = i - 1, to = id },
      }
    end
  end
  return { rows = rows }
end

sandbox.dialog("furnace", function(ctx, ui, args)
  local block, id = ctx.block(args.at)
  if block ~= "furnace" or not ctx.entity(id).slots or not ctx.reaches(ui.player, args.at) then return nil end
  local take = { type = "loot", container = id, index = OUTPUT_SLOT, to = "inventory" }
  return { title = "Furnace", rows = {
    { table = {
      { "Input", { slots = { id, "input" } } },
      { "Fuel", { slots = { id, "fuel" } } },
      { "Output", { slots = { id, "output" } } },
    } },
    status(ctx, id, (ui.view() or {}).due),
    { button = "Take the output", send = take, disabled = not ctx.slot({ id, "output" }) },
    offers(ctx, ui.player, id),
  } }
end)
