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

---@param data gwent.Series
---@param player string
---@return gwent.Seat? # the free seat that is kept for them
function seats.kept_for(data, player)
  for seat, chair in ipairs(data.seats) do
    if chair.kept_for == player then return seat end
  end
end

---@param chairs gwent.Chair[]
---@return gwent.Seat # a free one if there is any, and if possible one that is kept for nobody
local function any_seat(chairs)
  local second_is_better = chairs[1].kept_for and not chairs[2].kept_for and not chairs[2].player
  return (chairs[1].player or second_is_better) and 2 or 1
end

---Seats a player, or rejects the request. One who has a seat keeps it.
---@param ctx sandbox.Context
---@param player string
---@param wanted? gwent.Seat any free one unless given
---@return gwent.Seat
---@return boolean newcomer whether they were an onlooker until now
function seats.take(ctx, player, wanted)
  local chairs, own = ctx.data.seats, seats.of(ctx.data, player)
  local seat = own or seats.NAMED[player] or wanted or seats.kept_for(ctx.data, player) or any_seat(chairs)
  if not chairs[seat].player then
    chairs[seats.kept_for(ctx.data, player) or seat].kept_for = nil
    chairs[seat].player, chairs[seat].kept_for = player, nil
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
  chair.player, chair.away, chair.kept_for = nil, nil, nil
end

---Frees the seat of a player who is not in the world. It is theirs again if they return before anybody takes it.
---@param ctx sandbox.Context
---@param seat gwent.Seat
function seats.keep(ctx, seat)
  local player = ctx.data.seats[seat].player
  seats.free(ctx, seat)
  ctx.data.seats[seat].kept_for = player
end

return seats
