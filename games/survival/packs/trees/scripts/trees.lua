local ground = require("terrain:ground")
local trees = sandbox.data("trees")

local function grows_on(kind, block)
  for _, soil in ipairs(kind.ground) do
    if soil == block then return true end
  end
  return false
end

---A tree gives way to whatever is there already: a block, somebody standing there, or a guard.
local function put(ctx, at, block)
  local there = ctx.block(at)
  if not there or ground.is_replaceable(there) then pcall(ctx.set_block, at, block) end
end

local function grow(ctx, name, x, foot)
  local kind = trees.kinds[name]
  local top = foot - ctx.random(kind.trunk[1], kind.trunk[2]) + 1
  for y = top, foot do put(ctx, { x, y }, name .. "_log") end
  for row, spread in ipairs(kind.crown) do
    for dx = -spread, spread do put(ctx, { x + dx, top + row - #kind.crown }, name .. "_leaves") end
  end
end

---Only a trunk with leaves on top is a tree, so a wall of logs stays up.
local function fell(ctx, name, cut, player)
  local kind, x, top = trees.kinds[name], cut[1], cut[2]
  while ctx.block({ x, top - 1 }) == name .. "_log" do top = top - 1 end
  if ctx.block({ x, top - 1 }) ~= name .. "_leaves" then return end
  local blame, spread = { by = player, cause = "felling" }, math.max(unpack(kind.crown))
  for y = cut[2] - 1, top, -1 do ctx.break_block({ x, y }, blame) end
  for _, at in ipairs(ctx.find({ x - spread, top - #kind.crown }, { x + spread, top }, name .. "_leaves")) do
    ctx.break_block(at, blame)
  end
end

for name, kind in pairs(trees.kinds) do
  sandbox.item(name .. "_sapling", {
    override = true,
    timer = trees.grow_ticks,
    on_place = function(ctx, req)
      if grows_on(kind, ctx.block({ req.at[1], req.at[2] + 1 })) then return end
      ctx.refuse("It grows only on " .. table.concat(kind.ground, " or ") .. ".", "bad_ground")
    end,
    on_timer = function(ctx, at)
      if not pcall(ctx.set_block, at, name .. "_log") then return trees.grow_ticks[1] end
      grow(ctx, name, at[1], at[2])
    end,
  })
end

sandbox.listen("mined", function(ctx, event)
  local name = event.item:match("^(.*)_log$")
  if trees.kinds[name or ""] then fell(ctx, name, event.at, event.actor) end
end)

local function plant(ctx, x)
  local y, soil = ground.top(ctx, x)
  local names = {}
  for name, kind in pairs(trees.kinds) do
    if grows_on(kind, soil) then names[#names + 1] = name end
  end
  if #names == 0 or ctx.block({ x, y - 1 }) == "water" then return false end
  grow(ctx, names[ctx.random(#names)], x, y - 1)
  return true
end

sandbox.on("create", function(ctx)
  if not ground.is_generated(ctx) then return end
  local spawn, next_free = ctx.settings.terrain_spawn[1], 0
  for x = 0, ctx.width - 1 do
    local has_room = x >= next_free and math.abs(x - spawn) > trees.clearing
    if has_room and ctx.random() < trees.chance and plant(ctx, x) then next_free = x + trees.gap end
  end
end)
