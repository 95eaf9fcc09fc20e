---@meta

---What a test in tests/*.lua has. No other file has it.
test = {}

---Sends a request, which must succeed unless its `expect` says otherwise, and returns its result.
---@param request table
---@return sandbox.Result
function test.send(request) end

---Runs a function as a hook of the pack, keeps its changes, and returns what it returns.
---@param hook fun(ctx: sandbox.Context, ...): ...
---@param ... any
---@return any ...
function test.call(hook, ...) end

---Raises an error that names the first difference between two values, if there is one.
---@param got any
---@param want any
---@param message? string
function test.equal(got, want, message) end

---Runs a part of the test in a fresh world. If it fails, the other cases still run.
---@param name string
---@param run fun()
function test.case(name, run) end
