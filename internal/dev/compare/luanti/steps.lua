-- Scripts that Luanti itself calls on every server step, for each of 1,000 things. One operation is one call.
local THINGS, SIDE = 1000, 10 -- they fill a cube in the one active map block
local SAMPLES, STEPS_IN_SAMPLE = 5, 20
local calls = 0

local function cell(number)
  return vector.new(number % SIDE, math.floor(number / SIDE) % SIDE, math.floor(number / SIDE ^ 2))
end

local function fill(node)
  for i = 0, THINGS - 1 do
    minetest.set_node(cell(i), { name = node })
  end
end

---Adds the things. Its result removes them, and says whether they did their work.
---@alias Populate fun(): (fun(): boolean)

---@param works fun(at: table, start: table): boolean whether a mob that began at start shows that its script has run
---@return Populate
local function herd(name, on_step, works)
  minetest.register_entity(name, { initial_properties = { physical = false, static_save = false }, on_step = on_step })
  return function()
    local mobs = {}
    for i = 0, THINGS - 1 do
      mobs[i] = minetest.add_entity(cell(i), name)
    end
    return function()
      local working = 0
      for i, mob in pairs(mobs) do
        working = working + (works(mob:get_pos(), cell(i)) and 1 or 0)
        mob:remove()
      end
      return working > THINGS / 2 -- a wanderer may be back where it began
    end
  end
end

local function idle()
  calls = calls + 1
end

local function wander(mob)
  calls = calls + 1
  local to = mob.object:get_pos()
  to.x = (to.x + math.random(3) - 2) % SIDE
  if minetest.get_node(to).name == "air" then
    mob.object:set_pos(to)
  end
end

minetest.register_node("compare:mill", {
  on_timer = function(at)
    calls = calls + 1
    local mill = minetest.get_meta(at)
    mill:set_int("turns", mill:get_int("turns") + 1)
    return true
  end,
})

---@type Populate
local function mills()
  local before = calls
  fill("compare:mill")
  for i = 0, THINGS - 1 do
    minetest.get_node_timer(cell(i)):start(0.001) -- shorter than a step
  end
  return function()
    local turns = 0
    for i = 0, THINGS - 1 do
      turns = turns + minetest.get_meta(cell(i)):get_int("turns")
    end
    fill("air")
    return turns == calls - before
  end
end

local cases = {
  { name = "mob_idle", populate = herd("compare:idler", idle, vector.equals) },
  { name = "mob_wander", populate = herd("compare:wanderer", wander, function(at, start) return at.x ~= start.x end) },
  { name = "block_timer", populate = mills },
}

---@type Suite
return function(bench)
  local function pass_steps()
    for _ = 1, STEPS_IN_SAMPLE do
      bench.next_step()
    end
  end

  ---Returns the CPU seconds of a sample's steps, and the calls in them.
  local function sample()
    local began, before = os.clock(), calls
    pass_steps()
    return os.clock() - began, calls - before
  end

  fill("air")
  pass_steps()
  local empty = bench.median(SAMPLES, sample)
  for _, case in ipairs(cases) do
    local finish = case.populate()
    pass_steps() -- to warm up, and to let the last case's things go
    local rate = bench.median(SAMPLES, function()
      local seconds, called = sample()
      assert(called == THINGS * STEPS_IN_SAMPLE, case.name .. " made " .. called .. " calls in a sample")
      return called / (seconds - empty)
    end)
    assert(finish(), "the state is wrong after " .. case.name)
    bench.publish(case.name, rate)
  end
end
