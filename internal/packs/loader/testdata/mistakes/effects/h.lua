
io.open("x") -- error: 'io'
