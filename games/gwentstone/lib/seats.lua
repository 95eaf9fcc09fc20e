-- Who plays which side. The IDs "1" and "2" mean those seats, unless someone else sat there first.
local seats = {}

---The seat that an ID means, for those that mean one.
seats.NAMED = { ["1"] = 1, ["2"] = 2 }

---@param data gwent.Series
---@param player string
---@return gwent.Seat?
function seats.of(data, player)
  for seat, chair in ipairs(data.seats) do
    if chair.player == player or (not chair.player and seats.NAMED[player] == seat) then return seat end
  end
end

---Seats a player, or rejects the request. One who has a seat keeps it.
---@param ctx sandbox.Context
---@param player string
---@param wanted? gwent.Seat any free one unless given
---@return gwent.Seat
---@return boolean newcomer whether they were an onlooker until now
function seats.take(ctx, player, wanted)
  local chairs, own = ctx.data.seats, seats.of(ctx.data, player)
  local seat = own or seats.NAMED[player] or wanted or (chairs[1].player and 2 or 1)
  if not chairs[seat].player then
    chairs[seat].player = player
    ctx.emit("seat_taken", { seat = seat, player = player })
  elseif not own then
    ctx.refuse(("Seat %d is taken."):format(seat), "seat_taken")
  end
  return seat, not own
end

---@param ctx sandbox.Context
---@param seat gwent.Seat
function seats.free(ctx, seat)
  local chair = ctx.data.seats[seat]
  if chair.player then ctx.emit("seat_freed", { seat = seat, player = chair.player }) end
  chair.player, chair.away = nil, nil
end

return seats
