-- Draws the lawn: the house on the left, a line of zombies above a line of plants for each lane, and on the
-- right the waves to come, one character a round.
local looks = require("console.looks")
local lawn, plant_kinds = sandbox.data("lawn"), sandbox.data("plants")

local HOUSE_WIDTH, ROAD_LEAST, ROAD_ROOMY = 2, 2, 10
local CELL_LEAST, CELL_MOST = 3, 5

local field = {}

---@param pieces lanes.Piece[]
---@param lane integer
---@return table<integer, lanes.Piece[]> by_column
function field.in_lane(pieces, lane)
  local by_column = {}
  for _, piece in ipairs(pieces) do
    local at = piece.at
    if at[1] == lane then
      by_column[at[2]] = by_column[at[2]] or {}
      table.insert(by_column[at[2]], piece)
    end
  end
  return by_column
end

---Pads a text of characters that are one column wide.
local function centred(text, width)
  local _, characters = text:gsub("[^\128-\191]", "") -- each has one byte that is no UTF-8 continuation
  local spare = width - characters
  return (" "):rep(math.floor(spare / 2)) .. text .. (" "):rep(math.ceil(spare / 2))
end

---@param pieces lanes.Piece[]
---@return string label such as "z5", or "x3" for three in one cell
local function label(pieces, width)
  if #pieces > 1 then return "x" .. math.min(#pieces, 10 ^ (width - 1) - 1) end
  return looks.glyph(pieces[1]) .. math.min(math.max(pieces[1].hp, 0), 10 ^ (width - 1) - 1)
end

---@param coming lanes.Entrant[][]
---@return table span
local function road(coming, lane, rounds)
  local glyphs = {}
  for round = 1, math.min(#coming, rounds) do
    glyphs[round] = "·"
    for _, entrant in ipairs(coming[round]) do
      if entrant.lane == lane then glyphs[round] = looks.glyph(entrant) end
    end
  end
  return { text = table.concat(glyphs), color = looks.BAD }
end

---@param view lanes.View
---@param cursor integer[] `{lane, column}`
---@return table zombies, table plants the lane's two lines
local function lane_lines(view, cursor, lane, width)
  local zombies, plants = field.in_lane(view.state.zombies, lane), field.in_lane(view.state.plants, lane)
  local chosen = lane == cursor[1]
  local upper = { { text = centred(tostring(lane), HOUSE_WIDTH), bold = chosen, dim = not chosen } }
  local lower = { (" "):rep(HOUSE_WIDTH) }
  for column = 0, lawn.columns - 1 do
    local here = chosen and column == cursor[2]
    local ground = here and looks.CURSOR or looks.GRASS[(lane + column) % 2 + 1]
    local function span(text, color, background)
      local line = ("at %d %d"):format(lane, column)
      return { text = centred(text, width), color = color, background = background or ground, bold = true, line = line }
    end
    local horde, bed = zombies[column], plants[column]
    table.insert(upper, horde and span(label(horde, width), looks.ZOMBIE, looks.HORDE) or span(""))
    table.insert(lower, bed and span(label(bed, width), plant_kinds[bed[1].kind].color or looks.ZOMBIE)
      or here and span("[ ]", looks.ZOMBIE) or span(".", looks.TUFT))
  end
  return upper, lower
end

---@param view lanes.View
---@param cursor integer[] `{lane, column}`
---@param room integer the screen's width
---@return table node
function field.draw(view, cursor, room)
  local width = math.floor((room - HOUSE_WIDTH - ROAD_ROOMY) / lawn.columns)
  width = math.max(CELL_LEAST, math.min(width, CELL_MOST))
  local spare = room - HOUSE_WIDTH - width * lawn.columns
  local gap = spare > ROAD_LEAST and " " or ""

  local header = { (" "):rep(HOUSE_WIDTH) }
  for column = 0, lawn.columns - 1 do
    local chosen = column == cursor[2]
    table.insert(header, { text = centred(tostring(column), width), bold = chosen, dim = not chosen })
  end
  if view.coming[1] and spare >= #" next" then table.insert(header, { text = " next", dim = true }) end

  -- A height of 1 cuts a line that is too long, where it would wrap.
  local rows = { { text = header, height = 1 } }
  for lane = 0, lawn.lanes - 1 do
    local upper, lower = lane_lines(view, cursor, lane, width)
    table.insert(upper, gap)
    table.insert(upper, road(view.coming, lane, spare - #gap))
    table.insert(rows, { text = upper, height = 1 })
    table.insert(rows, { text = lower, height = 1 })
  end
  return { rows = rows }
end

return field
