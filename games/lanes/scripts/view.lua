-- Nothing is secret, but a setup may have far more waves than a screen can show.
local WAVES_IN_VIEW = 12

---@class lanes.View
---@field state lanes.State
---@field level? integer nil after a setup
---@field cleared integer the highest level that was won
---@field coming lanes.Entrant[][] the next few waves

sandbox.view(function(ctx)
  local data, coming = ctx.data, {}
  local taken = data.start.waves_left - data.state.waves_left
  for i = 1, math.min(data.state.waves_left, WAVES_IN_VIEW) do
    coming[i] = data.waves[taken + i] or {}
  end
  return { state = data.state, level = data.level, cleared = data.cleared, coming = coming }
end)
