sandbox.effect("x", { -- error: (did you mean "apply"?)
  aply = function() end,
})
sandbox.effect("y", { apply = 3 }) -- error: apply must be a function
