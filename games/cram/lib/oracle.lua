-- Everything that the Oracle says.

local REPLIES = {
  created = "The being %s has been created.",
  bought = "%s has bought %s.",
  difficulty_set = "The world is now a better place.",
  hit = "%s deals %d damage to %s.",
  killed = "%s deals %d damage to %s. %s is dead.",
  checked = "The result: %s",

  -- Rejections, by code.
  bad_command = "I do not understand.",
  duplicate_name = "The being %s already exists.",
  bad_attribute = "An attribute must be a whole number from %d to %d.",
  too_many_points = "At most %d points may be spent.",
  unknown_participant = "I know no being called %s.",
  dead = "%s is dead.",
  unknown_skill = "I know no skill called %s.",
  duplicate_skill = "The two skills must differ.",
  unknown_item = "I know no item called %s.",
  not_enough_gold = "%s does not have enough gold.",
  unknown_difficulty = "I know no difficulty called %s.",
  self_attack = "%s cannot be their own prey.",
}

local oracle = {}

---@param reply string a key of REPLIES
---@param ... string|integer what fills its gaps
---@return string
function oracle.says(reply, ...) return "The Oracle: " .. REPLIES[reply]:format(...) end

---Rejects the request, and does not return.
---@param ctx sandbox.Context
---@param code string a key of REPLIES
---@param ... string|integer what fills its gaps
function oracle.refuse(ctx, code, ...) ctx.refuse(oracle.says(code, ...), code) end

return oracle
