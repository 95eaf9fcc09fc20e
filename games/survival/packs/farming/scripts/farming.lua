local farming = sandbox.data("farming")

local is_soil = {}
for _, block in ipairs(farming.soils) do is_soil[block] = true end

local function has_soil(ctx, at) return is_soil[ctx.block({ at[1], at[2] + 1 }) or ""] end

local function stage_ticks(ctx, crop) return ctx.random(crop.ticks[1], crop.ticks[2]) end

---What does not fit in the bag falls to the ground.
local function yield(ctx, player, at, item, count)
  local rest = ctx.give(player, item, count)
  if rest > 0 then ctx.drop(at, item, rest) end
  ctx.emit("harvested", { to = false, actor = player, item = item, amount = count })
  ctx.say(player, ("You gather %d %s."):format(count, sandbox.rules.items[item].name))
end

local function harvest(ctx, req, crop)
  if not pcall(ctx.swap_block, req.at, crop.stages[1], { by = req.actor }) then
    ctx.refuse("This field is not yours.", "protected")
  end
  ctx.set_timer(req.at, stage_ticks(ctx, crop))
  yield(ctx, req.actor, req.at, crop.harvest.item, crop.harvest.count)
  if ctx.random() < farming.spare_seeds then yield(ctx, req.actor, req.at, crop.stages[1], 1) end
end

local function define_stage(crop, stage)
  local hooks, following = { override = true }, crop.stages[stage + 1]
  function hooks.on_neighbor(ctx, at)
    if not has_soil(ctx, at) then ctx.break_block(at) end
  end
  function hooks.on_place(ctx, req)
    if not has_soil(ctx, req.at) then ctx.refuse("Sow it on top of " .. table.concat(farming.soils, " or ") .. ".") end
  end
  if following then
    hooks.timer = crop.ticks
    function hooks.on_timer(ctx, at)
      local grew = pcall(ctx.swap_block, at, following)
      if not grew or crop.stages[stage + 2] then return stage_ticks(ctx, crop) end
    end
  else
    function hooks.on_interact(ctx, req) harvest(ctx, req, crop) end
  end
  sandbox.item(crop.stages[stage], hooks)
end

-- A later pack's crops are defined by then.
sandbox.finally(function()
  for _, crop in pairs(farming.crops) do
    for stage in ipairs(crop.stages) do define_stage(crop, stage) end
  end
end)

sandbox.listen("mined", function(ctx, event)
  if event.item ~= farming.seeds_from then return end
  for _, crop in pairs(farming.crops) do
    if ctx.random() < crop.seed_chance then yield(ctx, event.actor, event.at, crop.stages[1], 1) end
  end
end)
