local SIDES = 6
local HIT, FUMBLE, AGAIN = 1, 5, 6

---@alias cram.Die fun(): integer throws once

---@param die cram.Die
---@param pool integer
---@param again? integer a face that is thrown anew for as long as it shows
---@return integer[] rolls each die's final face
---@return table<integer, integer?> counts by face
local function roll(die, pool, again)
  local rolls, counts = {}, {}
  for i = 1, pool do
    repeat
      rolls[i] = die()
    until rolls[i] ~= again
    counts[rolls[i]] = (counts[rolls[i]] or 0) + 1
  end
  return rolls, counts
end

local dice = { HIT = HIT }

---Says what is wrong with a request's `faces`, if anything.
---@param faces any
---@return string? fault
function dice.fault(faces)
  if type(faces) ~= "table" then return "faces must be a list" end
  for i, face in pairs(faces) do
    if type(i) ~= "number" then return "faces must be a list" end
    if type(face) ~= "number" or face % 1 ~= 0 or face < 1 or face > SIDES then
      return ("face %d of faces must be a whole number from 1 to %d"):format(i, SIDES)
    end
  end
end

---@param ctx sandbox.Context
---@param faces integer[] thrown at the table
---@return cram.Die # shows those faces, and then draws from the world's generator
function dice.die(ctx, faces)
  local thrown = 0
  return function()
    thrown = thrown + 1
    return faces[thrown] or ctx.random(SIDES)
  end
end

---@param die cram.Die
---@param pool integer
---@return integer[] rolls
---@return integer hits
function dice.attack(die, pool)
  local rolls, counts = roll(die, pool)
  return rolls, counts[HIT] or 0
end

---@param die cram.Die
---@param pool integer with none, the check fails critically
---@return integer[] rolls
---@return "success"|"failure"|"critical failure" result
function dice.check(die, pool)
  local rolls, counts = roll(die, pool, AGAIN)
  if (counts[FUMBLE] or 0) == #rolls then return rolls, "critical failure" end
  return rolls, counts[HIT] and "success" or "failure"
end

return dice
