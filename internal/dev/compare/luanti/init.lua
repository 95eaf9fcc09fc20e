-- Registers the content, and then either stops at the first server step or runs a suite of cases.
-- Each figure is a rate by CPU time, and goes to the log as "FIGURE name rate".
local definitions = tonumber(minetest.settings:get("compare_definitions"))
local suite_name = minetest.settings:get("compare_suite")

minetest.register_node("compare:stone", { stack_max = 10000 })
minetest.register_alias("mapgen_singlenode", "compare:stone")
for _, name in ipairs({ "ore", "coal", "bar" }) do
  minetest.register_craftitem("compare:" .. name, { stack_max = 10000 })
end

for i = 0, definitions - 1 do
  minetest.register_craftitem("compare:item" .. i, { description = "Item " .. i, stack_max = 16 })
end
for i = 0, definitions - 1 do
  local inputs = { "compare:item" .. (i + 1) % definitions, "compare:item" .. (i + 2) % definitions }
  minetest.register_craft({ type = "shapeless", recipe = inputs, output = "compare:item" .. i })
end

---@alias Suite fun(bench: Bench)

---@class Bench
local bench = {}

function bench.publish(name, rate)
  minetest.log("action", string.format("FIGURE %s %f", name, rate))
end

---Waits for the next server step.
function bench.next_step()
  coroutine.yield(true)
end

---@param samples integer an odd number
---@param measure fun(): number
function bench.median(samples, measure)
  local figures = {}
  for i = 1, samples do
    figures[i] = measure()
  end
  table.sort(figures)
  return figures[math.ceil(samples / 2)]
end

if suite_name == "start" then
  minetest.after(0, function()
    bench.publish("startup", 1 / os.clock())
    minetest.request_shutdown()
  end)
  return
end

local suite = dofile(minetest.get_modpath("compare") .. "/" .. suite_name .. ".lua")
local schedule = coroutine.wrap(function()
  suite(bench)
  minetest.request_shutdown()
end)

local function step()
  if schedule() then
    minetest.after(0, step)
  end
end

minetest.after(0, function()
  local corner = vector.new(0, 0, 0)
  minetest.forceload_block(corner, true)
  minetest.emerge_area(corner, corner, function()
    minetest.after(0.3, step) -- by then the block is active, and keeps its entities
  end)
end)
