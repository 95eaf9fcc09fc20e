-- Why a move or a query fails: messages by rejection code.
local errors = {}

---The rules' own errors, which the output array shows word for word.
errors.printed = {
  frozen = "Attacker card is frozen.",
  acted = "Attacker card has already attacked this turn.",
  not_enemy = "Attacked card does not belong to the enemy.",
  not_ally = "Attacked card does not belong to the current player.",
  tank = "Attacked card is not of type 'Tank'.",
  no_mana = "Not enough mana to place card on table.",
  row_full = "Cannot place card on table since row is full.",
  no_hero_mana = "Not enough mana to use hero's ability.",
  hero_acted = "Hero has already attacked this turn.",
  not_enemy_row = "Selected row does not belong to the enemy.",
  not_own_row = "Selected row does not belong to the current player.",
}

---Actions that make no sense, which the output array passes over.
errors.silent = {
  no_game = "No game has been dealt yet.",
  game_over = "The game is over.",
  no_card = "There is no such card in the hand.",
  no_row = "There is no such row.",
  no_player = "There is no such player.",
  no_minion = "There is no minion there.",
  not_yours = "That minion is not yours.",
  no_ability = "That minion has no ability.",
}

---@param code string
---@return string
function errors.message(code) return errors.printed[code] or errors.silent[code] end

---@param ctx sandbox.Context
---@param code string
function errors.refuse(ctx, code) ctx.refuse(errors.message(code), code) end

return errors
