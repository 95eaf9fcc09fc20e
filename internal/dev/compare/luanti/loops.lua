-- The work of the built-in requests, as a Luanti mod would do it: in place, with no checks and no callbacks.

---@class Trial
---@field work fun(): integer does some operations, and returns how many
---@field verify fun(): boolean whether the state is what that work must leave

local SAMPLES, SAMPLE_SECONDS = 11, 0.08
local ROUNDS = 200 -- between two readings of the clock

local function new_inventory(name)
  local inventory = minetest.create_detached_inventory(name, {})
  inventory:set_size("main", 36)
  return inventory
end

local function mine_place()
  local bag, cell = new_inventory("miner"), vector.new(8, 8, 8)
  local trial = {}
  function trial.work()
    for _ = 1, ROUNDS do
      local block = minetest.get_node(cell).name
      minetest.remove_node(cell)
      bag:add_item("main", block)
      minetest.set_node(cell, { name = bag:remove_item("main", block):get_name() })
    end
    return ROUNDS
  end
  function trial.verify()
    return bag:is_empty("main") and minetest.get_node(cell).name == "compare:stone"
  end
  return trial
end

local function store_loot()
  local bag, box = new_inventory("bag"), new_inventory("box")
  bag:add_item("main", "compare:ore 10")
  local function transfer(source, target)
    local leftover = target:add_item("main", source:get_stack("main", 1))
    source:set_stack("main", 1, leftover)
  end
  local trial = {}
  function trial.work()
    for _ = 1, ROUNDS / 2 do
      transfer(bag, box)
      transfer(box, bag)
    end
    return ROUNDS
  end
  function trial.verify()
    return box:is_empty("main") and bag:get_stack("main", 1):get_count() == 10
  end
  return trial
end

local SMELT = { "compare:ore", "compare:ore", "compare:coal", "compare:coal", "compare:coal" }
minetest.register_craft({ type = "shapeless", recipe = SMELT, output = "compare:bar" })

local function craft()
  local bag, ore, coal = new_inventory("smith"), ItemStack("compare:ore 2"), ItemStack("compare:coal 3")
  local query = { method = "normal", width = 3, items = SMELT }
  bag:set_size("hand", 1)
  local trial = {}
  function trial.work()
    bag:set_stack("hand", 1, "")
    bag:add_item("main", "compare:ore " .. 2 * ROUNDS)
    bag:add_item("main", "compare:coal " .. 3 * ROUNDS)
    for _ = 1, ROUNDS do
      if bag:contains_item("main", ore) and bag:contains_item("main", coal) then
        bag:add_item("hand", minetest.get_craft_result(query).item)
        bag:remove_item("main", ore)
        bag:remove_item("main", coal)
      end
    end
    return ROUNDS
  end
  function trial.verify()
    return bag:is_empty("main") and bag:get_stack("hand", 1):to_string() == "compare:bar " .. ROUNDS
  end
  return trial
end

local cases = {
  { name = "mine_place", prepare = mine_place },
  { name = "store_loot", prepare = store_loot },
  { name = "craft", prepare = craft },
}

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

---@type Suite
return function(bench)
  for _, case in ipairs(cases) do
    local trial = case.prepare()
    local rate = bench.median(SAMPLES, function()
      bench.next_step() -- so that the server can empty the queues which the work has filled
      return sample(trial)
    end)
    assert(trial.verify(), "the state is wrong after " .. case.name)
    bench.publish(case.name, rate)
  end
end
