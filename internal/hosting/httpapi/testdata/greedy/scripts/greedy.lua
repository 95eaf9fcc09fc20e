sandbox.request("bulk", function(_, req) return string.rep(req.text or "x", req.kib * 1024) end)

local function rat(id) return { type = "spawn", mob = "rat", id = id, at = { 9, 5 } } end

sandbox.request("summon", function(ctx, req)
  ctx.data.summoned = (ctx.data.summoned or 0) + 1
  ctx.enqueue(rat(req.name))
  if req.ticks then ctx.enqueue { type = "tick" } end
end)

sandbox.request("summon_later", function(ctx, req) ctx.after(1, rat(req.name)) end)
