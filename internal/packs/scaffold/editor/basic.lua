---@meta
-- The basic functions that the sandbox has. They stand in for the language server's own list, which
-- .luarc.json turns off because it also has loadstring, dofile and others that would fail.

---@type table
_G = {}
---@type string
_VERSION = "Lua 5.1"

---Raises message if value is false or nil, and else returns its arguments.
---@generic T
---@param value? T
---@param message? any
---@return T, any ...
function assert(value, message, ...) end

---Raises an error, which rejects the request unless pcall catches it.
---@param message any
---@param level? integer Whose line to blame: 1 is this function, and 2 its caller.
function error(message, level) end

---@param value any
---@return table
function getmetatable(value) end

---Visits t[1], t[2] and so on, up to the first nil.
---@generic T: table, V
---@param t T
---@return fun(t: V[], i?: integer): integer, V
---@return T
---@return integer
function ipairs(t) end

---Returns the entry after key, or the first one.
---@generic K, V
---@param t table<K, V>
---@param key? K
---@return K?, V?
function next(t, key) end

---Visits every entry.
---@generic T: table, K, V
---@param t T
---@return fun(t: table<K, V>, key?: K): K, V
---@return T
function pairs(t) end

---Calls f, and returns true and its results, or false and its error.
---@param f function
---@return boolean, any, any ...
function pcall(f, ...) end

function print(...) end

---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

---@param t table
---@param key any
---@return any
function rawget(t, key) end

---@param t table
---@param key any
---@param value any
---@return table
function rawset(t, key, value) end

---Runs a module of lib/ once, and returns its result.
---@param name string
---@return unknown
function require(name) end

---Returns the arguments from the nth on, or their number.
---@param n integer|"#"
---@return any
function select(n, ...) end

---@param t table
---@param metatable? table
---@return table
function setmetatable(t, metatable) end

---@param value any
---@param base? integer
---@return number?
function tonumber(value, base) end

---@param value any
---@return string
function tostring(value) end

---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"userdata"
function type(value) end

---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function unpack(list, first, last) end

---Is pcall, with a handler that turns the error into the result.
---@param f function
---@param handler function
---@return boolean, any, any ...
function xpcall(f, handler) end
