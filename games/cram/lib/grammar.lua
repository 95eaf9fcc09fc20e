-- Finds the form that a line fits. Whether its names and numbers are any good is for lib/commands.lua.
local ATTRIBUTES = require("catalog").ATTRIBUTES

---@class cram.Command
---@field verb "add"|"buy"|"set"|"attack"|"check"
---@field name? string who acts, or is added
---@field object? string the item, the difficulty or the prey
---@field values? string[] of add: the word before each attribute
---@field attributes? string[] of check
---@field skills? string[] of add and check

local ATTRIBUTE = {} ---@type table<string, string> by lower-case name
for _, attribute in ipairs(ATTRIBUTES) do
  ATTRIBUTE[attribute:lower()] = attribute
end

local VERBS = { add = true, set = true, check = true, buys = true, attacks = true }
local SKILL_COUNT = 2
local NO_BREAK_SPACE = "\194\160" -- a name copied from the screen has these

---@param word? string
---@return string
local function fold(word) return (word or ""):lower() end

---@param words string[]
---@param first integer
---@return integer # the place of the next word that no name may hold, or one past the end
local function next_keyword(words, first)
  for at = first, #words do
    local word = fold(words[at])
    if VERBS[word] or ATTRIBUTE[word] then return at end
  end
  return #words + 1
end

---@param words string[]
---@param first integer
---@param last integer
---@return string? # nil if there are none
local function join(words, first, last) return first <= last and table.concat(words, " ", first, last) or nil end

---@param words string[]
---@param first integer
---@return string[] # the words from there on, with a stray attribute in its proper spelling
local function skills_from(words, first)
  local skills = {}
  for at = first, #words do
    skills[#skills + 1] = ATTRIBUTE[fold(words[at])] or words[at]
  end
  return skills
end

---The forms, by their first keyword. Each gets that keyword's place, and returns nil if the line does not fit.
---@type table<string, fun(words: string[], at: integer): cram.Command?>
local forms = {}

-- A name may end in a number, so its end is counted from the end of the line.
function forms.add(words, at)
  local last = #words - SKILL_COUNT - 2 * #ATTRIBUTES
  if at > 1 or last < 2 or next_keyword(words, 2) <= last then return nil end
  local values = {}
  for i, attribute in ipairs(ATTRIBUTES) do
    if ATTRIBUTE[fold(words[last + 2 * i])] ~= attribute then return nil end
    values[i] = words[last + 2 * i - 1]
  end
  local skills = skills_from(words, #words - SKILL_COUNT + 1)
  return { verb = "add", name = join(words, 2, last), values = values, skills = skills }
end

function forms.set(words, at)
  local level = at == 1 and fold(words[2]) == "difficulty" and join(words, 3, #words)
  return level and { verb = "set", object = level } or nil
end

function forms.check(words, at)
  if at > 1 or fold(words[2]) ~= "ability" then return nil end
  local first, attributes = next_keyword(words, 3), {}
  while ATTRIBUTE[fold(words[first + #attributes])] do
    table.insert(attributes, ATTRIBUTE[fold(words[first + #attributes])])
  end
  local name = join(words, 3, first - 1)
  if not name or #attributes == 0 then return nil end
  return { verb = "check", name = name, attributes = attributes, skills = skills_from(words, first + #attributes) }
end

function forms.buys(words, at)
  local name, item = join(words, 1, at - 1), join(words, at + 1, #words)
  return name and item and { verb = "buy", name = name, object = item }
end

function forms.attacks(words, at)
  if next_keyword(words, at + 1) <= #words then return nil end
  local name, prey = join(words, 1, at - 1), join(words, at + 1, #words)
  return name and prey and { verb = "attack", name = name, object = prey }
end

local grammar = {}

---@param text string
---@return string[]
function grammar.words(text)
  local words = {}
  for word in text:gsub(NO_BREAK_SPACE, " "):gmatch("%S+") do
    words[#words + 1] = word
  end
  return words
end

---@param text string
---@return cram.Command? # nil if no form fits
function grammar.parse(text)
  local words = grammar.words(text)
  local at = next_keyword(words, 1)
  local form = forms[fold(words[at])]
  return form and form(words, at)
end

return grammar
