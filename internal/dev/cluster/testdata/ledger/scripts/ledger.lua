-- Every answer says how many notes there have been and which was the last, so that it can be held against the log.
local function tally(ctx) return { count = ctx.data.count or 0, last = ctx.data.last or "" } end

sandbox.request("note", function(ctx, req)
  ctx.data.count, ctx.data.last = (ctx.data.count or 0) + 1, req.text
  ctx.emit("noted", tally(ctx))
  return tally(ctx)
end)

sandbox.view(tally)
