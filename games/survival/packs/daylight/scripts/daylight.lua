-- ctx.data.skipped is how many ticks the time of day is ahead of the world's clock.
local map = require("base:map")
local daylight = sandbox.data("daylight")

local CYCLE = daylight.day_ticks + daylight.night_ticks
local SKY_RAYS = { 0, -0.4, 0.4, -1, 1 } -- cells aside for each cell up

---@return integer day from 1
---@return integer time in ticks since that day began
local function calendar(ctx, skipped)
  local ticks = ctx.tick + (skipped or 0)
  return math.floor(ticks / CYCLE) + 1, ticks % CYCLE
end

---@return number light from 0 to 1
local function sunshine(time)
  local into_night = time - daylight.day_ticks
  local from_day = math.min(into_night, daylight.night_ticks - into_night)
  return math.min(math.max(1 - from_day / daylight.twilight_ticks, 0), 1)
end

local function sees_sky(ctx, at)
  for _, aside in ipairs(SKY_RAYS) do
    local top = { math.min(math.max(at[1] + aside * at[2], 0), ctx.width - 1) + 0.5, 0 }
    if ctx.sight({ at[1] + 0.5, at[2] + 0.5 }, top) then return true end
  end
  return false
end

---@return number light from 0 to 1
local function light_at(ctx, position, time)
  local at, glow = map.cell(position), daylight.glow
  local light = sees_sky(ctx, at) and sunshine(time) or 0
  if light == 1 then return light end
  for _, lamp in ipairs(ctx.find(map.cell(at, { -glow, -glow }), map.cell(at, { glow, glow }), "#light")) do
    light = math.max(light, daylight.lamp * math.min(1.7 - map.distance(at, lamp) / glow, 1))
  end
  return light
end

sandbox.export("is_dark", function(ctx, at)
  local _, time = calendar(ctx, ctx.data.skipped)
  return light_at(ctx, at, time) < daylight.dark_below
end)

sandbox.export("night", function(ctx)
  local day, time = calendar(ctx, ctx.data.skipped)
  return time >= daylight.day_ticks and day
end)

sandbox.export("skip_to_morning", function(ctx)
  local _, time = calendar(ctx, ctx.data.skipped)
  ctx.data.skipped = (ctx.data.skipped or 0) + CYCLE - time
end)

sandbox.view(function(ctx) return { skipped = ctx.data.skipped or 0 } end)

local function tint_of(light)
  local channels = {}
  for i, dark in ipairs(daylight.darkness) do channels[i] = math.floor(dark + (255 - dark) * light) end
  return ("#%02x%02x%02x"):format(unpack(channels))
end

local function clock(day, time)
  if time >= daylight.day_ticks then return { text = "Night " .. day, color = "#8f9cf0" } end
  if time >= daylight.day_ticks * 0.85 then return { text = "Evening of day " .. day, color = "#f0a040" } end
  return "Day " .. day
end

sandbox.hud("clock", function(ctx, ui)
  local day, time = calendar(ctx, ui.view().skipped)
  return { text = clock(day, time), tint = tint_of(light_at(ctx, ctx.entity(ui.player).at, time)) }
end)
