os.exit(1) -- error: 'os'
