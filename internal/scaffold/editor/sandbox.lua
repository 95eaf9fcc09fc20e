---@meta
-- What sandboxctl gives a pack's scripts, for the Lua language server. This file is never run.
-- `sandboxctl new --update-editor` replaces it.

---@alias sandbox.Position number[] `{x, y}`
---@alias sandbox.Who string|sandbox.Entity An ID, or an entity as `ctx.entity` returns it.
---@alias sandbox.Duration integer|"till_death"|"permanent"
---@alias sandbox.ItemKind "material"|"placeable"|"chest"|"consumable"|"weapon"|"armor"|"equipment"
---@alias sandbox.FieldType "string"|"number"|"integer"|"boolean"|"position"|"list"|"object"|"table"|"any"

---@alias sandbox.Handler fun(ctx: sandbox.Context, req: sandbox.Request): any
---@alias sandbox.RequestHook fun(ctx: sandbox.Context, req: sandbox.Request)
---@alias sandbox.MobHook fun(ctx: sandbox.Context, entity: sandbox.Entity)
---@alias sandbox.EffectHook fun(ctx: sandbox.Context, entity: sandbox.Entity, value: number)
---@alias sandbox.ViewHook fun(ctx: sandbox.Context, player_id: string): any
---@alias sandbox.SetUpHook fun(ctx: sandbox.Context)
---@alias sandbox.Apply fun(stats: sandbox.Stats, value: number)

---Defines content and hooks while the pack loads.
---@class sandbox.Library
---Defines an item, as a table in items/*.toml does.
---@field item fun(id: string, def: sandbox.ItemDef)
---Defines a recipe, as a table in recipes/*.toml does.
---@field recipe fun(id: string, def: sandbox.RecipeDef)
---Defines a kind of mob, as a table in mobs/*.toml does.
---@field mob fun(id: string, def: sandbox.MobDef)
---Defines an effect.
---@field effect fun(id: string, def: sandbox.EffectDef)
---Defines a type of request. What the handler returns is the result's output.
---@field request fun(type: string, handler: sandbox.Handler|sandbox.RequestDef)
---Runs a hook before each request of a type, which it may refuse.
---@field before fun(type: string, hook: sandbox.RequestHook)
---Runs a hook after each request of a type that succeeds. For "create" it runs once, on a new world, with no req.
---@field on fun(type: string, hook: sandbox.RequestHook)
---Says what a player may see of the pack's data. Without a view they see none.
---@field view fun(hook: sandbox.ViewHook)
---Runs a hook once when a save is opened whose version of the pack is before this one.
---@field migrate fun(version: string, hook: sandbox.SetUpHook)
---Returns data/NAME.toml with all overrides applied, read-only.
---@field data fun(name: string): table
---Marks a table as a JSON object, so that it is {} and not [] when empty.
---@field object fun(t: table): table
---JSON's null.
---@field null any
---The definitions that have loaded, read-only.
---@field rules sandbox.Rules
sandbox = {} -- luacheck: globals sandbox

---@class sandbox.Rules
---@field items table<string, sandbox.ItemDef> Items by ID.
---@field recipes table<string, sandbox.RecipeDef> Recipes by ID.
---@field mobs table<string, sandbox.MobDef> Kinds of mob by ID.
---@field effects table<string, sandbox.EffectDef> Effects by ID.

---A draft of the next state, which is kept only if the request and all its hooks succeed.
---@class sandbox.Context
---@field data table The pack's own table, saved with the world: booleans, finite numbers, strings and tables.
---@field settings table<string, any> The settings of the engine, the packs and the world, read-only.
---@field tick integer How many ticks have passed.
---@field width integer The map's cells from left to right.
---@field height integer The map's cells from top to bottom.
---Returns a player, a mob or a placed chest as inspect shows it, or nil.
---@field entity fun(id: sandbox.Who): sandbox.Entity?
---Returns the IDs of the players who are in the world.
---@field players fun(): string[]
---Returns the IDs of all mobs.
---@field mobs fun(): string[]
---Returns the IDs of the players and mobs within a radius.
---@field near fun(at: sandbox.Position, radius: number): string[]
---Returns the ID of the block in a cell, or nil.
---@field block fun(at: sandbox.Position): string?
---Returns the stacks that lie in a cell, from the bottom up.
---@field ground fun(at: sandbox.Position): sandbox.Stack[]
---Returns how many of an item `ctx.take` could take from a player.
---@field count fun(player: sandbox.Who, item: string): integer
---As math.random, from the world's generator: a fraction, a whole number from 1 to m, or one from m to n.
---@field random fun(m?: integer, n?: integer): number
---Adds items (1 by default) to a player's inventory, and returns how many did not fit.
---@field give fun(player: sandbox.Who, item: string, count?: integer): integer
---Takes items (1 by default) from a player's inventory if all are there, and returns whether they were.
---@field take fun(player: sandbox.Who, item: string, count?: integer): boolean
---Puts new items (1 by default) on the ground, and returns how many did not fit.
---@field drop fun(at: sandbox.Position, item: string, count?: integer): integer
---Gives an entity HP, up to its max, and returns how many.
---@field heal fun(id: sandbox.Who, amount: number): integer
---Takes HP from an entity, whatever its defense, and returns whether that killed it.
---@field damage fun(id: sandbox.Who, amount: number): boolean
---Gives an entity an effect, whose value is 1 by default.
---@field add_effect fun(id: sandbox.Who, effect: string, duration: sandbox.Duration, value?: number)
---Removes an entity's own effects with that ID, and that value if given. Returns whether there were any.
---@field remove_effect fun(id: sandbox.Who, effect: string, value?: number): boolean
---Moves an entity to any empty cell.
---@field teleport fun(id: sandbox.Who, at: sandbox.Position)
---Fills a cell, or empties it for nil. Returns the ID of a new chest.
---@field set_block fun(at: sandbox.Position, item?: string): string?
---Makes a mob and returns its ID, which is generated unless given. `(mob, id, at)` works too.
---@field spawn fun(mob: string, at: sandbox.Position|string, id?: string|sandbox.Position): string
---Ends the request and undoes all that it did. The code is "refused" by default.
---@field refuse fun(message?: string, code?: string)
---Adds an event to the result: a name and perhaps its fields, or one table with the name as `event`.
---@field emit fun(event: string|table, fields?: table)
---Adds a follow-up request to the end of the queue.
---@field enqueue fun(request: sandbox.Request)
---Sets a timer, saved with the world: the request becomes a follow-up of the tick so many from now.
---@field after fun(ticks: integer, request: sandbox.Request)

---A request with its fields, which `sandboxctl requests` lists.
---@class sandbox.Request
---@field type string Such as "move".
---@field [string] any

---@class sandbox.Stats
---@field max_hp number The most HP.
---@field attack number The damage of a hit, before defense.
---@field defense number Taken off each hit's damage.
---@field speed number The longest move, in cells.
---@field regeneration number HP gained each tick; negative hurts.
---@field reach number How far it can hit, mine and place, in cells.

---A copy of a player, a mob or a placed chest. Changing it does not change the world.
---@class sandbox.Entity
---@field id string What requests call it.
---@field kind "player"|"mob"|"chest" Which of the other fields it has.
---@field at sandbox.Position Where it is.
---@field name string A player's name, or a mob's kind.
---@field hp integer The HP of a player or a mob.
---@field stats sandbox.Stats The stats of a player or a mob, after gear and effects.
---@field effects sandbox.ItemEffect[] The effects on a player or a mob, with the time left.
---@field respawn? sandbox.Position Where a player returns after death.
---@field cursor? sandbox.Stack What a player holds.
---@field inventory? sandbox.Stack[] A player's slots.
---@field equipment? sandbox.Stack[] A player's equipment slots.
---@field weapon? sandbox.Stack A player's weapon.
---@field armor? sandbox.Stack A player's armor.
---@field item? string The item that a chest is.
---@field slots? sandbox.Stack[] A chest's slots.

---@class sandbox.Stack
---@field item string The item's ID.
---@field count integer How many.
---@field slots? sandbox.Stack[] The contents of a carried chest.
---@field enchantments? sandbox.Enchantment[] Lasting effects on gear.

---@class sandbox.Enchantment
---@field effect string The effect's ID.
---@field value? number The strength that the effect is given; 1 by default.

---@class sandbox.ItemEffect: sandbox.Enchantment
---@field duration? sandbox.Duration How long it lasts. A consumable needs one, and gear takes none.

---@class sandbox.Drop
---@field item string The item's ID.
---@field count? integer How many; 1 by default.
---@field chance? number From 0 to 1, which is the default.

---@class sandbox.Definition
---@field override? boolean Changes just the fields given of an earlier definition with this ID.
---@field remove? boolean Removes an earlier definition with this ID, and takes no other field.

---@class sandbox.Content: sandbox.Definition
---@field name? string What people call it; the ID by default.
---@field extra? table Anything, for scripts to read from sandbox.rules.

---@class sandbox.Visible: sandbox.Content
---@field glyph? string One character that stands for it on the map.
---@field color? string Its colour on the map: "#80c0ff", "#8cf" or a CSS name such as "teal".

---@class sandbox.ItemDef: sandbox.Visible
---@field kind? sandbox.ItemKind Required. What the item is for, which decides the other fields that it takes.
---@field max_stack? integer The most in one slot; 64 by default, and 1 for gear and chests.
---@field capacity? integer Required of a chest: its slots.
---@field damage? integer Required of a weapon: the attack that it gives.
---@field defense? integer Required of armor: the defense that it gives.
---@field heal? integer The HP that a consumable restores.
---@field effects? sandbox.ItemEffect[] Added on consuming, or in force while gear is worn.
---@field hardness? integer The mining power that it takes to mine the block.
---@field mining_power? integer The greatest hardness that a weapon can mine.
---@field drops? sandbox.Drop[] What mining gives in place of the block.
---@field aliases? string[] Former IDs; items saved under them become this one.
---@field on_use? sandbox.Handler Runs on use and on consume, and returns the output.
---@field on_place? sandbox.RequestHook Runs once the block is placed.
---@field on_mine? sandbox.RequestHook Runs once the block is mined.

---@class sandbox.RecipeDef: sandbox.Content
---@field inputs? table<string, integer> Required. What crafting uses up, as { item = count }.
---@field output? string Required. The ID of the item made.
---@field count? integer How many are made; 1 by default.
---@field station? string A placeable that must be within the crafter's reach.

---@class sandbox.MobDef: sandbox.Visible
---@field max_hp? integer Required. The most HP.
---@field attack? integer Required. The damage of a hit, before defense.
---@field defense? integer Required. Taken off each hit's damage.
---@field speed? number Required. The longest move, in cells.
---@field reach? number Required. How far it can hit, in cells.
---@field regeneration? number HP gained each tick; 0 by default.
---@field drops? sandbox.Drop[] What it leaves on the ground when it dies.
---@field on_tick? sandbox.MobHook Runs for each such mob on each tick.
---@field on_die? sandbox.MobHook Runs when one dies, while it is still in the world.

---@class sandbox.EffectDef: sandbox.Content
---@field apply? sandbox.Apply Changes the stats, in place of add and multiply. It has no ctx.
---@field add? table<string, number> Added to the stats, times the effect's value.
---@field multiply? table<string, number> Factors for the stats, applied after add.
---@field on_add? sandbox.EffectHook Runs when an entity gains the effect, but not through gear or when it is prolonged.
---@field on_tick? sandbox.EffectHook Runs on each tick that the effect acts.
---@field on_expire? sandbox.EffectHook Runs when its last tick has passed.

---@class sandbox.RequestDef: sandbox.Definition
---@field handle? sandbox.Handler Required. Does the work, and returns the output.
---@field help? string One line for `sandboxctl requests`.
---@field operator? boolean Players may not send it over a network.
---The only fields allowed, besides actor: types by name, or a list of names. A final "?" makes one optional.
---@field fields? table<string, sandbox.FieldType|string|sandbox.FieldDef>|string[]

---@class sandbox.FieldDef
---@field type? sandbox.FieldType What the field holds; "any" by default.
---@field optional? boolean It may be left out.
---@field min? number The least that a number or an integer may be.
---@field max? number The most that a number or an integer may be.
