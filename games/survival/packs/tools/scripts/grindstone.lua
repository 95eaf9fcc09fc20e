local weapon = require("weapon")
local tools = sandbox.data("tools")

---Returns what a weapon is mended with, or nil if no recipe names one.
local function material_of(item)
  local recipe = sandbox.rules.recipes[item]
  local material, most = nil, 0
  for input, count in pairs(recipe and recipe.inputs or {}) do
    if input ~= "stick" and sandbox.rules.items[input] and count > most then material, most = input, count end
  end
  return material
end

---A player can send these requests without the dialog, so each checks for itself.
local function weapon_on_stone(ctx, req)
  if ctx.block(req.at) ~= "grindstone" or not ctx.reaches(req.actor, req.at) then
    ctx.refuse("There is no grindstone in reach.", "out_of_reach")
  end
  return weapon.of(ctx, req.actor) or ctx.refuse("Wield the tool first.", "no_weapon")
end

sandbox.request("repair", {
  help = "Mend the wielded weapon at a grindstone",
  fields = { actor = "string", at = "position" },
  handle = function(ctx, req)
    local material = material_of(weapon_on_stone(ctx, req).item)
    if not weapon.memory(ctx, req.actor).wear then ctx.refuse("It is as good as new.") end
    if not (material and ctx.take(req.actor, material, tools.repair_cost)) then
      ctx.refuse("You have nothing to mend it with.", "missing_ingredients")
    end
    weapon.memory(ctx, req.actor).wear = nil
    weapon.show(ctx, req.actor)
  end,
})

sandbox.request("engrave", {
  help = "Name the wielded weapon at a grindstone",
  fields = { actor = "string", at = "position", name = "string" },
  handle = function(ctx, req)
    weapon_on_stone(ctx, req)
    if not req.name:find("%S") or #req.name > tools.longest_name then
      ctx.refuse(("A name has from 1 to %d letters."):format(tools.longest_name), "bad_request")
    end
    weapon.memory(ctx, req.actor).name = req.name
    weapon.show(ctx, req.actor)
  end,
})

sandbox.item("grindstone", {
  override = true,
  on_interact = function(ctx, req) ctx.open(req.actor, "grindstone", { at = req.at }) end,
})

sandbox.dialog("grindstone", function(ctx, ui, args)
  if ctx.block(args.at) ~= "grindstone" or not ctx.reaches(ui.player, args.at) then return nil end
  local stack = weapon.of(ctx, ui.player)
  if not stack then return { title = "Grindstone", text = "Wield a tool to mend it or to name it." } end
  local uses, material = weapon.uses(stack.item), sandbox.rules.items[material_of(stack.item) or ""]
  return { title = "Grindstone", rows = {
    { columns = { { icon = stack.item }, stack.label or sandbox.rules.items[stack.item].name } },
    { label = "Uses", bar = math.floor((stack.bar or 1) * uses + 0.5), max = uses },
    material and {
      button = ("Mend with %d %s"):format(tools.repair_cost, material.name), icon = material.id,
      send = { type = "repair", at = args.at }, disabled = not stack.bar,
    } or { text = "It cannot be mended.", dim = true },
    { field = "name", label = "Name", send = { type = "engrave", at = args.at } },
  } }
end)
