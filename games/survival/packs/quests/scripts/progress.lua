-- A player's data has each quest's progress, under its ID.
local book = require("book")

local function is_about(quest, thing)
  local tag = quest.thing and quest.thing:match("^#(.*)")
  if not tag then return not quest.thing or quest.thing == thing end
  for _, id in ipairs(sandbox.rules.tags[tag] or {}) do
    if id == thing then return true end
  end
  return false
end

local function advance(ctx, player, quest, amount)
  local progress = ctx.data_of(player)
  local before = progress[quest.id] or 0
  if before >= quest.count then return end
  progress[quest.id] = math.min(before + amount, quest.count)
  if progress[quest.id] < quest.count then return end
  ctx.call("coins:add", player, quest.coins)
  ctx.say(player, ("Quest done: %s. You earn %d coins."):format(quest.title, quest.coins))
end

local function count(ctx, event, quests)
  local player = event.actor or event.by
  local entity = player and ctx.entity(player)
  if not entity or entity.kind ~= "player" or event.target == player then return end
  local thing = event.item or event.target and ctx.entity(event.target).name
  for _, quest in ipairs(quests) do
    if is_about(quest, thing) then advance(ctx, player, quest, event.amount or 1) end
  end
end

local by_event = {}
for _, quest in ipairs(book) do
  by_event[quest.event] = by_event[quest.event] or {}
  table.insert(by_event[quest.event], quest)
end
for name, quests in pairs(by_event) do
  sandbox.listen(name, function(ctx, event) count(ctx, event, quests) end)
end

sandbox.export("finished", function(ctx, player)
  local progress, finished = ctx.data_of(player) or {}, 0
  for _, quest in ipairs(book) do
    if (progress[quest.id] or 0) >= quest.count then finished = finished + 1 end
  end
  return finished
end)

sandbox.view(function(ctx, player) return { progress = ctx.data_of(player) or {} } end)

sandbox.invariant("no quest is more than done", function(ctx)
  for _, player in ipairs(ctx.players()) do
    local progress = ctx.data_of(player)
    for _, quest in ipairs(book) do
      if (progress[quest.id] or 0) > quest.count then return false, quest.id end
    end
  end
  return true
end)
