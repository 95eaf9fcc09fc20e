-- Packs get Lua 5.1 without the libraries that reach outside the sandbox.
std = "lua51"
read_globals = { "sandbox" }
not_globals = {
  "collectgarbage", "coroutine", "debug", "dofile", "gcinfo", "getfenv", "io",
  "load", "loadfile", "loadstring", "module", "newproxy", "os", "package", "setfenv",
}
max_line_length = 120

-- Test inputs that break the rules on purpose.
exclude_files = {
  "**/testdata/runaway/*.lua", "**/testdata/lua51/*.lua", "**/testdata/mistakes/**",
  "internal/dev/release/testdata/[0-9]*/**", -- frozen, so no later rule applies
}

-- This mod runs in Luanti, not in the sandbox.
files["internal/dev/compare/luanti"] = {
  read_globals = { "ItemStack", "coroutine", "dofile", "minetest", "os", "vector" },
}

-- These typings declare Lua's own functions, with empty bodies.
files["internal/packs/scaffold/editor/basic.lua"] = { ignore = { "121", "212" } }

files["**/tests/*.lua"] = { read_globals = { "test" } }
files["internal/packs/scaffold/editor/test.lua"] = { globals = { "test" }, ignore = { "212" } }
