-- Code that gopher-lua's compiler or machine gets wrong when left to itself.
-- luacheck: ignore (the odd code is the point)
local function id(...) return ... end

do -- multiple assignment
  local a, b, t, i = 1, 2, {}, 1
  a, b = b, a
  i, t[i] = i + 1, "first"
  t[i], i = "second", 9
  print(a, b, i, t[1], t[2])
end

do -- a caught error must not detach closures from their variables
  local n = 0
  local function bump() n = n + 1 end
  pcall(error)
  bump()
  print(n)
end

do -- a generic for gets nil for what its list leaves out
  id(1, 2, 3, 4)
  for k in function(state, control) print(state, control) end do print(k) end
  for k in id(id)(next), { 5 } do print(k) end
end

-- jumps at the head of a loop
for _, v in ipairs({ 1, 2 }) do
  if false then local _ = v end
  print(v)
end
for _ in ipairs({ 1, 2 }) do break end
repeat do break end until false
while nil or id(false) do print("never") end
print("after the loops")

do -- break out of a block with a captured local
  local kept
  for i = 1, 3 do
    do
      local x = i * 10
      kept = function() return x end
      if i == 2 then break end
    end
  end
  local a, b, c, d, e, f = 1, 2, 3, 4, 5, 6
  print(kept(), a, b, c, d, e, f)
end

do -- constructors
  print(#{ 7, x = id(1, 2, 3) }, ({ "item", [1] = "key" })[1], ({ [1] = "key", "item" })[1], #{ 1, nil, 3 }, #{ 1, 2, nil })
  print(#{ [1] = 1, [2] = 2, [4] = 4, [3] = 3 }, #{ { id(1, 2) }, id(3, 4) }, #{ (id(1, 2)) })
end

do -- only "local function" sees itself
  local f = "outer"
  local f = function() return f end
  local function g() return g end
  local function h() return h end
  local first = h
  h = "replaced"
  print(f(), g() == g, first())
end

do -- values built in the register that they are assigned to
  local function last(a, b) b = (id(a + b, b)) return a, b end
  local function spread(a, ...) local b, c = 1, 2; a = (...) return a, b, c end
  local x, y = 1, false
  x = id(2) and (id(3) or 4) and x
  y = { y }
  print(x, y[1], last(1, 2))
  print(spread(0, 9, 8))
end

do -- numbers
  local zero = 0
  print(0010, "010" + 0, "0x10" * 1, 1 / -zero, 1e15, 2 ^ 53, 0.1 + 0.2, 1234567.5, 5 % -3, -5 % 3, 5.5 % 1, 2 ^ -1, -2 ^ 2)
  print(tonumber("1e3"), math.huge, -math.huge, 10 ^ 15, 10 ^ -2 == 0.01, 8 ^ (1 / 3), math.log10(1000), math.sin(math.pi))
  for i = "1", "2" do print(i) end
end

do -- deep recursion, and lists longer than the stock library can take
  local function depth(n) if n == 0 then return 0 end return 1 + depth(n - 1) end
  local t = {}
  for i = 1, 65535 do t[i] = i % 10 end
  print(depth(1500), #table.concat(t), select("#", unpack(t, 1, 7000)))
end
