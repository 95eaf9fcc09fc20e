

while true do end -- error: budget
