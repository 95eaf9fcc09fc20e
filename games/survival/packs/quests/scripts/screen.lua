local book = require("book")

local DONE, NEXT = "#3f9c48", "#e6b422"

local function heading(quest, done)
  return quest.count > 1 and ("%s %d/%d"):format(quest.title, done, quest.count) or quest.title
end

sandbox.hud("next", function(_, ui)
  local progress = ui.view().progress
  for _, quest in ipairs(book) do
    local done = progress[quest.id] or 0
    if done < quest.count then
      return { rows = { { text = heading(quest, done), bold = true, color = NEXT }, quest.hint } }
    end
  end
end)

sandbox.dialog("book", function(_, ui)
  local progress, rows = ui.view().progress, {}
  for i, quest in ipairs(book) do
    local done = progress[quest.id] or 0
    if done >= quest.count then
      rows[i] = { { text = quest.title, color = DONE }, { text = "done", color = DONE } }
    else
      rows[i] = { heading(quest, done), quest.coins }
    end
  end
  return { title = "Quests", table = rows, header = { "Quest", "Coins" } }
end)

sandbox.request("quests", {
  help = "Opens the book of quests.",
  command = {},
  fields = { actor = "string" },
  handle = function(ctx, req)
    if not pcall(ctx.open, req.actor, "book") then ctx.refuse("There is no such player here.", "unknown_entity") end
  end,
})

sandbox.key { keys = { "b" }, map = true, help = "quests", press = function(_, ui)
  ui.send { type = "quests", actor = ui.player }
end }
