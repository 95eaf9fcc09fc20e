local x = = 1 -- error: syntax error
sandbox.effect("late", { apply = function() end })
