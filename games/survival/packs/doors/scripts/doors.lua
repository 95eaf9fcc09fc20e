-- A door's data has `owner` once it is locked.
local SHUT_TICKS = sandbox.data("doors").shut_ticks
local IS_DOOR = { door = true, door_open = true }

---It fails while somebody stands in the doorway. It names nobody to the guards, so guests can enter claimed land.
local function swing(ctx, at, open)
  return (pcall(ctx.swap_block, at, open and "door_open" or "door"))
end

local function check_owner(ctx, at, player)
  local owner = ctx.data_of(at).owner
  if owner and owner ~= player then ctx.refuse(("%s has locked this door."):format(owner), "locked") end
end

local function toggle(ctx, req)
  check_owner(ctx, req.at, req.actor)
  local opens = ctx.block(req.at) == "door"
  if not swing(ctx, req.at, opens) then ctx.refuse("Something is in the way.", "blocked") end
  ctx.set_timer(req.at, opens and SHUT_TICKS or nil)
end

sandbox.item("door", { override = true, on_interact = toggle })
sandbox.item("door_open", {
  override = true,
  on_interact = toggle,
  on_timer = function(ctx, at)
    if not swing(ctx, at, false) then return SHUT_TICKS end
  end,
})

sandbox.item("lock", {
  override = true,
  on_use = function(ctx, req)
    if not (req.at and IS_DOOR[ctx.block(req.at) or ""] and ctx.reaches(req.actor, req.at)) then
      ctx.refuse("Aim at a door in reach.")
    end
    if ctx.data_of(req.at).owner then ctx.refuse("It has a lock already.", "locked") end
    -- Trying the door in the player's name asks the guards, so nobody locks one on another's land.
    local blame = { by = req.actor }
    if not (pcall(ctx.swap_block, req.at, "door_open", blame) and pcall(ctx.swap_block, req.at, "door", blame)) then
      ctx.refuse("You cannot lock this door.")
    end
    ctx.data_of(req.at).owner = req.actor
    ctx.take({ req.actor, "cursor" }, "lock")
    ctx.say(req.actor, "Only you can open this door now.")
  end,
})

sandbox.guard("block", function(ctx, change)
  if IS_DOOR[change.from or ""] and not IS_DOOR[change.to or ""] then check_owner(ctx, change.at, change.by) end
end)

-- check: ignore (the event comes from wires, if that is loaded)
sandbox.listen("signal", function(ctx, event)
  if not IS_DOOR[ctx.block(event.at) or ""] or ctx.data_of(event.at).owner then return end
  ctx.set_timer(event.at, nil)
  if not swing(ctx, event.at, event.on) then ctx.set_timer(event.at, SHUT_TICKS) end
end)
