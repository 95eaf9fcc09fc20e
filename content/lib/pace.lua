-- Keeps a player to the world's pace, which its settings give in ticks. ui.state.paid_by has, for each
-- deed, the tick by which the last ones are paid for.
local swing_ticks = sandbox.data("play").swing_ticks

local pace = {}

-- How many ticks early a deed may come. Under fair play that is less than the engine allows, since a
-- request may run a tick or two after its key. Otherwise it lets a few quick taps through.
local FAIR_SLACK, WALK_SLACK = 1, 6
local NOTICE_TICKS = 10 -- for which the screen says that a key came too early

local function price(ctx, me, deed)
  local ticks = tonumber(ctx.settings["pace_" .. deed .. "_ticks"]) or 0
  if deed == "move" then return me.stats.speed > 0 and ticks / math.max(me.stats.speed, 0.01) or 0 end
  return deed == "hit" and swing_ticks > 0 and ctx.settings.fair_play ~= true and swing_ticks or ticks
end

-- Without fair play the pace is only for feel, so it gives way wherever keys and ticks do not come evenly.
local function is_early(ctx, ui, deed)
  local state = ui.state
  local wait = (state.paid_by[deed] or 0) - ctx.tick
  if ctx.settings.fair_play == true then return wait > FAIR_SLACK end
  if deed == "hit" then return wait > 0 and ctx.tick > state.began end
  return deed == "move" and ui.interactive and wait > WALK_SLACK and ctx.tick ~= state.acted_at
end

---Charges for a deed, unless it is too early for it.
---@param ctx sandbox.Context
---@param ui sandbox.UI
---@param me sandbox.Entity
---@param deed "move"|"hit"|"mine"
---@return boolean allowed
function pace.allows(ctx, ui, me, deed)
  local state = ui.state
  if is_early(ctx, ui, deed) then
    if ctx.tick == state.began then ui.fail("Fair play keeps your pace by the clock, and no tick has passed yet.") end
    state.early_at = ctx.tick
    return false
  end
  local cost = price(ctx, me, deed)
  local owed = math.max((state.paid_by[deed] or 0) - ctx.tick, 0)
  local most = deed == "move" and WALK_SLACK + cost or FAIR_SLACK -- what was let through is not all made up for
  state.paid_by[deed], state.acted_at = ctx.tick + math.min(owed, most) + cost, ctx.tick
  return true
end

---@param ctx sandbox.Context
---@param ui sandbox.UI
---@return boolean whether a key has just come too early to count
function pace.is_at_limit(ctx, ui)
  return ctx.tick < (ui.state.early_at or -math.huge) + NOTICE_TICKS
end

return pace
