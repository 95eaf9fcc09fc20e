-- Words the log of a terminal: the Oracle's replies, with the dice and advice that a pipe does not get.
local dice, help, style = require("dice"), require("console.help"), require("console.style")

local RESULT_COLORS = { success = style.GOOD, failure = style.WARY, ["critical failure"] = style.BAD }

---@param reply cram.Reply
---@return table text
local function rolls(reply)
  local output = reply.output
  local text = { style.dim(style.dice(output.dice, output.mode) .. (output.dice > 0 and ":" or " at this difficulty")) }
  for _, face in ipairs(output.rolls) do
    text[#text + 1] = face == dice.HIT and { text = " " .. face, color = style.GOOD, bold = true } or " " .. face
  end
  if reply.own_dice then text[#text + 1] = style.dim(" (thrown at the table)") end
  return text
end

local story = {}

---@param ui sandbox.UI
---@param reply cram.Reply
function story.reply(ui, reply)
  local output = reply.output
  local is_own = reply.by == ui.player or (not reply.by and ui.operator)
  if not is_own then ui.say(style.dim((reply.by or "game master") .. "> " .. reply.said)) end
  if output.rolls then ui.say(rolls(reply)) end
  ui.say { text = output.text, color = RESULT_COLORS[output.result], bold = (output.damage or 0) > 0 }
end

---@param ui sandbox.UI
---@param result { code: string, error: string }
function story.rejection(ui, result)
  ui.say { text = result.error, color = style.BAD }
  if help.HINTS[result.code] then ui.say(style.dim(help.HINTS[result.code])) end
end

return story
