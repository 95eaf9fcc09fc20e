local commands, script, story = require("console.commands"), require("console.script"), require("console.story")
local pages, panel, tabletop = require("console.pages"), require("console.panel"), require("console.tabletop")
local series, session, words = require("series"), require("console.session"), require("console.words")

local TABLE_WIDTH, LOG_WIDTH, HINT_WIDTH, TALL_HEIGHT, ADVICE_HEIGHT = 57, 20, 70, 21, 2
local SPACED_HEIGHT, SPACED_EXTRA = 32, 4 -- a screen this tall has gaps, and a longer log

local PLAINER = { tank = "An enemy tank is in the way.", no_mana = "Not enough mana for that card." }

---The log goes beside the table if there is room, and otherwise under everything.
---@param ui sandbox.UI
---@param now gwent.Session
local function game_screen(ui, now)
  local cards, height = tabletop.draw(now, math.min(ui.width, TABLE_WIDTH), ui.height >= TALL_HEIGHT)
  local beside = ui.interactive and ui.width >= TABLE_WIDTH + LOG_WIDTH
  local hinted = ui.width >= HINT_WIDTH and ui.height >= TALL_HEIGHT
  local gap = ui.interactive and ui.height >= SPACED_HEIGHT and " "
  local hand_height = ui.height - height - ADVICE_HEIGHT - (hinted and 1 or 0) - (beside and 0 or 2)
    - (gap and SPACED_EXTRA or 0)
  return {
    rows = {
      { columns = { cards, beside and { log = true, title = "Round " .. now.game.round } }, height = height },
      gap,
      panel.hand(ui, now, hand_height, gap ~= false and not hinted) or false,
      gap,
      panel.advice(now, hinted),
      not beside and { log = true },
    },
  }
end

sandbox.console {
  title = "GwentStone",
  help = pages.HELP,
  prompt = "> ",
  file = function(_, ui, text) script.open(ui, text) end,
  -- The game learns from these that a served player has walked away, or is back.
  start = function(ctx, ui)
    ui.state.playing = true
    if not ui.operator and not ctx.entity(ui.player) then ui.send { type = "join" } end
  end,
  stop = function(ctx, ui)
    if ctx.entity(ui.player) then ui.send { type = "leave", actor = ui.player } end
  end,
  line = function(_, ui, text) commands.run(ui, text) end,

  result = function(_, ui, result)
    if ui.state.script then return script.advance(ui, result) end
    local failed = result.output or result -- a newcomer's illegal move is answered, not rejected
    if failed.error then ui.say { text = PLAINER[failed.code] or failed.error, color = words.COLORS.bad } end
  end,

  event = function(_, ui, event)
    local text = not ui.state.script and story(event, ui.view().seats)
    if text then ui.say(text) end
  end,

  screen = function(_, ui)
    if ui.state.page then return pages[ui.state.page](ui.width < 60) end
    local now = session.of(ui)
    return series.running(now.view) and game_screen(ui, now) or pages.lobby(ui, now.view)
  end,
}
