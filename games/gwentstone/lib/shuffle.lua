-- Java's Collections.shuffle(list, new Random(seed)).
local MULTIPLIER, INCREMENT, MODULUS = 0x5DEECE66D, 11, 2 ^ 48
local mulmod, floor = sandbox.int.mulmod, math.floor

local shuffle = {}

---How many seeds give different sequences.
shuffle.SEEDS = MODULUS

---@alias gwent.Seed integer|string a whole number; one beyond ±2^53 is a string of its digits

---@param seed gwent.Seed
---@return integer # the low 48 bits, in two's complement
local function low_bits(seed)
  if type(seed) == "number" then return seed % MODULUS end
  local bits = 0
  for digit in seed:gmatch("%d") do
    bits = (bits * 10 + tonumber(digit)) % MODULUS
  end
  return seed:find("^%-") and -bits % MODULUS or bits
end

---@param seed gwent.Seed
---@return fun(n: integer): integer # Random.nextInt: from 0 to n - 1
local function generator(seed)
  local state = sandbox.int.bxor(low_bits(seed), MULTIPLIER)
  return function(n)
    while true do
      state = (mulmod(state, MULTIPLIER, MODULUS) + INCREMENT) % MODULUS
      local bits = floor(state / 2 ^ 17)
      if MODULUS % n == 0 then return floor(n * bits / 2 ^ 31) end -- a power of two
      if bits - bits % n + n - 1 < 2 ^ 31 then return bits % n end
    end
  end
end

---@param length integer
---@param seed gwent.Seed
---@return integer[] # the numbers from 1 to length, shuffled
function shuffle.order(length, seed)
  local order, below = {}, generator(seed)
  for i = 1, length do
    order[i] = i
  end
  for i = length, 2, -1 do
    local j = below(i) + 1
    order[i], order[j] = order[j], order[i]
  end
  return order
end

return shuffle
