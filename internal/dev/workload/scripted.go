package workload

// Things is how many mobs or blocks run a script on every tick of a scripted workload.
const Things = 1000

// scripts holds the Lua of each scripted workload. It defines put, which adds one thing at a cell.
var scripts = map[string]string{
	"mob_idle": beast + `
local put = beast(function() end)
`,
	"mob_wander": beast + `
local put = beast(function(ctx, mob)
  local step = ctx.random(3) - 2
  local cell = { (mob.at[1] + step) % ctx.width, mob.at[2] }
  if not ctx.block(cell) then
    ctx.teleport(mob, cell)
  end
end)
`,
	"block_timer": `
sandbox.item("mill", {
  kind = "placeable",
  on_timer = function(ctx, cell)
    local mill = ctx.data_of(cell)
    mill.turns = (mill.turns or 0) + 1
    return 1
  end,
})

local function put(ctx, cell)
  ctx.set_block(cell, "mill")
  ctx.set_timer(cell, 1)
end
`,
}

const beast = `
local function beast(on_tick)
  sandbox.mob("beast", { max_hp = 5, attack = 0, defense = 0, speed = 1, reach = 1, on_tick = on_tick })
  return function(ctx, cell) ctx.spawn("beast", cell) end
end
`

// populate follows each of the scripts. Its rows start below the player.
const populate = `
sandbox.request("populate", function(ctx, req)
  for i = 0, req.count - 1 do
    put(ctx, { i % 50, 2 + math.floor(i / 50) })
  end
end)
`

func scriptedTicks(b *batch, size int) {
	b.addf(joinAda)
	b.addf(`{"type":"populate","count":%d}`, Things)
	b.addTicks(size)
}
