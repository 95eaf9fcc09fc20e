-- Each request spends n more of one budget, so that a search on n finds the last that is accepted.
local works = {}

function works.nothing() end

function works.language()
  local sum = 0
  local function add(...) sum = sum + select("#", ...) end
  local object = setmetatable({}, { __index = function(_, key) return #key end })
  for i = 1, 5 do add(i % 3, i ^ 1.5, math.sin(i), math.floor(i / 2), object.name, tonumber("1e3")) end
  pcall(error, "caught")
  return sum + sandbox.int.mulmod(sandbox.int.bxor(5, 9), 2 ^ 40, 1000)
end

function works.tables()
  local list, map = {}, {}
  for i = 1, 20 do
    table.insert(list, i * 7 % 11)
    map["key" .. i] = { i }
  end
  table.sort(list, function(a, b) return a > b end)
  table.remove(list, 1)
  map.key3 = nil
  list[40] = 1
  local count = 0
  for _ in pairs(map) do count = count + 1 end
  for _ in ipairs(list) do count = count + 1 end
  return count + #sandbox.copy(list) + select("#", unpack(list, 1, 5))
end

function works.strings()
  local text = ("word %d, %5.2f; "):format(12, 0.5):rep(20)
  local words = {}
  for word in text:gmatch("%a+") do words[#words + 1] = word:upper() end
  local changed = text:gsub("(%d+)%.", "<%1>") .. table.concat(words, "-") .. tostring(1 / 3)
  return changed:sub(3, 200):reverse():find(">", 1, true) + #sandbox.parse_json('[1, {"a": "b"}]')
end

function works.data(ctx)
  local count = #ctx.data.long
  for _, shape in ipairs(ctx.data.shapes) do
    for _ in pairs(shape) do count = count + 1 end
  end
  ctx.data.scratch = { list = { 1, 2, 3 }, text = ctx.data.long:sub(1, 300) }
  table.insert(ctx.data.scratch.list, count)
  ctx.data.scratch.text = nil
  return ctx.data.scratch
end

function works.world(ctx)
  local ada = ctx.entity("ada")
  ctx.give("ada", "stone", 2)
  ctx.take("ada", "stone", 1)
  ctx.damage("ada", 1)
  ctx.heal("ada", 1)
  ctx.teleport("ada", ada.at)
  ctx.set_block({ 20, 1 }, "stone")
  ctx.drop({ 21, 8 }, "gel")
  ctx.damage(ctx.spawn("slime", { 22, 8 }), 100)
  pcall(ctx.give, "ada", "stoen")
  ctx.emit("worked", { text = "é and ASCII" })
  return {
    #ctx.near(ada.at, 9), #ctx.players(), #ctx.mobs(), ctx.count("ada", "stone"), #ctx.ground({ 21, 8 }),
    ctx.block({ 20, 1 }), ctx.random(6), sandbox.rules.items.stone.name,
  }
end

function works.effects(ctx)
  ctx.add_effect("ada", "focus", 3, 5)
  ctx.remove_effect("ada", "focus", 5)
end

function works.follow_ups(ctx)
  ctx.enqueue({ type = "note", key = "follow-up", value = { 1 } })
  ctx.after(1, { type = "ring", again = false })
end

local function probe(name, spend)
  sandbox.request(name, {
    fields = { n = "integer", work = "string" },
    handle = function(ctx, req)
      ctx.data.probes = (ctx.data.probes or 0) + 1
      local output = works[req.work](ctx)
      spend(ctx, req.n)
      return output
    end,
  })
end

probe("spend_steps", function(_, n)
  for _ = 1, n do end
end)

probe("spend_memory", function(_, n)
  for part = 0, 7 do string.rep("x", math.floor((n + part) / 8)) end
end)

probe("spend_follow_ups", function(ctx, n)
  for _ = 1, n do ctx.enqueue({ type = "ring", again = false }) end
  if n > 100 then ctx.refuse("within the budget, but too many to record") end
end)

probe("spend_data", function(ctx, n) ctx.data.padding = ("x"):rep(n) end)

sandbox.request("unpad", function(ctx) ctx.data.padding = nil end)
