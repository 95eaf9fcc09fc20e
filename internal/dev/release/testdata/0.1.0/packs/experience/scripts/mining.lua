-- ctx.data.placed marks the ore that players put down, so that no block pays twice.
local xp = require("xp")
local rewards = sandbox.data("experience").mining

---@param at sandbox.Position
---@return string
local function cell_key(at)
  return math.floor(at[1]) .. "," .. math.floor(at[2])
end

---@param ctx sandbox.Context
---@param req { at: sandbox.Position }
sandbox.on("place", function(ctx, req)
  if rewards[ctx.block(req.at)] then
    ctx.data.placed = ctx.data.placed or {}
    ctx.data.placed[cell_key(req.at)] = true
  end
end)

---Afterwards the block is gone, so this pays in advance. If the mining fails, all of it is undone.
---@param ctx sandbox.Context
---@param req { actor: string, at: sandbox.Position }
sandbox.before("mine", function(ctx, req)
  local reward, key = rewards[ctx.block(req.at)], cell_key(req.at)
  if ctx.data.placed and ctx.data.placed[key] then
    ctx.data.placed[key] = nil
  elseif reward then
    xp.grant(ctx, req.actor, reward)
  end
end)
