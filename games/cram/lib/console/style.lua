-- Colours and bits of text that the console's parts share.

local style = { GOOD = "#2f9e55", WARY = "#b58900", BAD = "#e5484d", LINK = "#3d84d6" }

---@param text string
---@return string # with spaces at which no line breaks
function style.unbroken(text) return (text:gsub(" ", "\194\160")) end

---@param text string
---@param length integer
---@return string # at most that many characters, the last of them an ellipsis if any were cut
function style.cut(text, length)
  local characters = {}
  for character in text:gmatch("[^\128-\191][\128-\191]*") do
    if #characters == length then return table.concat(characters, "", 1, length - 1) .. "…" end
    characters[#characters + 1] = character
  end
  return text
end

---@param text string
---@return table span
function style.dim(text) return { text = text, dim = true } end

---@param label string
---@param line string what a click types
---@return table text with a space after it
function style.button(label, line)
  return { { text = style.unbroken("[" .. label .. "]"), line = line, color = style.LINK }, " " }
end

---@param count integer
---@param kind? string such as "melee"
---@return string # such as "3 melee dice"
function style.dice(count, kind)
  return ("%d %s%s"):format(count, kind and kind .. " " or "", count == 1 and "die" or "dice")
end

---@param entries { name: string }[]
---@return string
function style.names(entries)
  local names = {}
  for i, entry in ipairs(entries) do
    names[i] = entry.name
  end
  return table.concat(names, ", ")
end

return style
