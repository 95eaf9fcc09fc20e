-- Registers the content, and then either stops at the first server step or times each case.
-- Each figure is a rate by CPU time, and goes to the log as "FIGURE name rate".
local definitions = tonumber(minetest.settings:get("compare_definitions"))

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

local function publish(name, value)
  minetest.log("action", string.format("FIGURE %s %f", name, value))
end

if minetest.settings:get_bool("compare_only_start") then
  minetest.after(0, function()
    publish("startup", 1 / os.clock())
    minetest.request_shutdown()
  end)
  return
end

local cases = dofile(minetest.get_modpath("compare") .. "/cases.lua")
local SAMPLES, SAMPLE_SECONDS = 11, 0.08

---Returns the operations that a trial does in a second of the process's CPU time.
---@param trial Trial
local function sample(trial)
  local began, operations = os.clock(), 0
  local elapsed = 0
  while elapsed < SAMPLE_SECONDS do
    operations = operations + trial.work()
    elapsed = os.clock() - began
  end
  return operations / elapsed
end

-- It yields after each sample, so that the server can empty the queues which the work has filled.
local schedule = coroutine.wrap(function()
  for _, case in ipairs(cases) do
    local trial, rates = case.prepare(), {}
    for i = 1, SAMPLES do
      coroutine.yield(true)
      rates[i] = sample(trial)
    end
    assert(trial.verify(), "the state is wrong after " .. case.name)
    table.sort(rates)
    publish(case.name, rates[math.ceil(SAMPLES / 2)])
  end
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
