-- Once a world has chosen its vice, it indulges on every tick.
local function text(ctx, bytes)
  return ("x"):rep(bytes) .. ctx.tick
end

local vices = {}

function vices.timers(ctx)
  ctx.after(1000000, { type = "note", text = text(ctx, 900000) })
end

function vices.tables(ctx)
  local batch = {}
  for i = 1, 2000 do
    batch[i] = { { i } }
  end
  ctx.data[ctx.tick] = batch
end

function vices.mobs(ctx)
  for i = 1, 500 do
    ctx.spawn("slime", { 1, 1 }, "slime " .. ctx.tick .. " " .. i)
  end
end

function vices.slices(ctx)
  ctx.data[ctx.tick] = text(ctx, 5000000):sub(-40)
end

function vices.churn(ctx)
  ctx.data.large = text(ctx, 2000000)
  ctx.emit("noise", { text = text(ctx, 100000) })
end

sandbox.on("tick", function(ctx)
  if ctx.data.vice then
    vices[ctx.data.vice](ctx)
  end
end)

sandbox.request("vice", { operator = true, handle = function(ctx, req) ctx.data.vice = req.name end })

sandbox.request("note", function() end)

sandbox.request("count", function(ctx)
  ctx.data.count = (ctx.data.count or 0) + 1
  return ctx.data.count
end)
