-- Piped, every line is a `say`, and only its reply is printed. A terminal adds sheets, pages and the dice;
-- there ui.state holds the name of the `chosen` being, the `page` that is open, and a `sheet` just read.
local grammar, help, pages = require("grammar"), require("console.help"), require("console.pages")
local screen, story = require("console.screen"), require("console.story")

---Obeys the console's own words. They come after the Oracle's, so that a being may be called "sheet" or "shop".
---@param ui sandbox.UI
---@param text string
---@return boolean obeyed
local function browse(ui, text)
  if grammar.parse(text) then return false end
  local words, state = grammar.words(text), ui.state
  local word, rest = (words[1] or ""):lower(), words[2] and table.concat(words, " ", 2)
  if word == "sheet" and rest then
    ui.send { type = "sheet", name = rest }
  elseif rest then
    return false
  elseif word == "next" then
    state.chosen, state.page = screen.after(ui.view(), state.chosen), nil
  elseif pages[word] or word == "sheet" or word == "" then
    state.page = pages[word] and state.page ~= word and word or nil
  else
    return false
  end
  return true
end

sandbox.console {
  title = "CRAM",
  help = help.MANUAL,
  prompt = "> ",

  start = function(_, ui)
    if not ui.interactive then return end
    ui.say(ui.view().total == 0 and "The Oracle awaits the first being." or "The story goes on.")
  end,

  line = function(_, ui, text)
    if not (ui.interactive and browse(ui, text)) then ui.send { type = "say", text = text } end
  end,

  result = function(_, ui, result, req)
    if not ui.interactive then return ui.say(result.error or result.output.text) end
    if result.error then return story.rejection(ui, result) end
    local command = req.type == "say" and grammar.parse(req.text) or { name = req.name }
    ui.state.chosen, ui.state.sheet = command.name or ui.state.chosen, req.type == "sheet" and result.output or nil
    if command.verb ~= "buy" then ui.state.page = nil end
  end,

  event = function(_, ui, event)
    if not ui.interactive or event.event ~= "oracle" then return end
    ui.state.sheet = nil
    story.reply(ui, event)
  end,

  screen = function(_, ui) return ui.interactive and screen.draw(ui) or nil end,
}
