-- Whoever has dug a shaft under their home lands beside it, and does not fall back in.
test.send { type = "join", actor = "ada" }
local home = test.call(function(ctx)
  local at = ctx.entity("ada").respawn
  ctx.fill({ at[1], at[2] + 1 }, { at[1], at[2] + 40 }, nil)
  return at
end)
test.send { type = "home", actor = "ada" }
test.send { type = "tick", ["repeat"] = 60 }
local ada = test.send { type = "inspect", target = "ada" }.output
assert(ada.at[1] ~= home[1] and ada.at[2] <= home[2] + 4, "ada fell")
