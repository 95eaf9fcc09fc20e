-- What holds things up.
local support = {}

local passable, tagged = {}, { falls = {}, climbable = {}, liquid = {}, flying = {}, furniture = {} }
local climbable, liquid = tagged.climbable, tagged.liquid

sandbox.finally(function()
  for id, item in pairs(sandbox.rules.items) do passable[id] = item.solid == false end
  for tag, members in pairs(tagged) do
    for _, id in ipairs(sandbox.rules.tags[tag] or {}) do members[id] = true end
  end
end)

---@param id string? of a block or a kind of mob
---@param tag "falls"|"climbable"|"liquid"|"flying"|"furniture"
---@return boolean
function support.is(id, tag)
  return tagged[tag][id or ""] == true
end

---@param block string?
---@return boolean
function support.is_wall(block)
  return block ~= nil and not passable[block]
end

---@param ctx sandbox.Context
---@param at sandbox.Position
---@return boolean whether there is ground below, which the bottom of the map is too
function support.has_floor(ctx, at)
  return at[2] + 1 >= ctx.height or support.is_wall(ctx.block({ at[1], at[2] + 1 }))
end

---@param ctx sandbox.Context
---@param at sandbox.Position
---@return boolean whether somebody there is climbing or swimming
function support.has_grip(ctx, at)
  local block = ctx.block(at)
  return block ~= nil and (climbable[block] or liquid[block] or false)
end

---This runs for every step that anybody takes, so it asks the world as little as it can.
---@param ctx sandbox.Context
---@param at sandbox.Position
---@return boolean whether somebody there stays up
function support.holds(ctx, at)
  local below = ctx.block({ at[1], at[2] + 1 })
  if below and (not passable[below] or climbable[below]) then return true end
  return support.has_grip(ctx, at) or at[2] + 1 >= ctx.height
end

return support
