local STEP = 1

-- Counts how often each name has been sent.
sandbox.request("count", function(ctx, req)
  local name = req.name or "all"
  ctx.data.counts = ctx.data.counts or {}
  ctx.data.counts[name] = (ctx.data.counts[name] or 0) + STEP
  ctx.emit("counted", { name = name })
  return { count = ctx.data.counts[name] }
end)

sandbox.request("confide", function(ctx, req)
  ctx.data.notes = ctx.data.notes or {}
  ctx.data.notes[req.actor or "operator"] = req.text
  ctx.emit("confided", { to = req.actor or "operator", text = req.text })
end)

sandbox.request("shout", function(ctx, req) ctx.emit("shouted", { text = req.text }) end)
sandbox.request("spin", function() while true do end end)
sandbox.request("wipe", { operator = true, handle = function(ctx) ctx.data.counts = nil end })

sandbox.view(function(ctx, player) return { note = (ctx.data.notes or {})[player] } end)

sandbox.console {
  line = function(_, ui, text) ui.send(sandbox.parse_json(text)) end,
  event = function(_, ui, event) ui.say(event.event .. " " .. tostring(event.text or event.name or event.item)) end,
  screen = function(ctx, ui)
    if not ui.interactive then return nil end
    local lines = { tostring(ui.view().note) }
    for _, id in ipairs(ctx.players()) do
      local cursor = ctx.entity(id).cursor
      lines[#lines + 1] = id .. " " .. tostring(type(cursor) == "table" and cursor.item)
    end
    return { rows = lines }
  end,
}
