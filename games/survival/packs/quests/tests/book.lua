local book = require("book")

test.case("each quest has an ID of its own, and a reward", function()
  local seen = {}
  for _, quest in ipairs(book) do
    assert(not seen[quest.id], quest.id)
    assert(quest.count >= 1 and quest.coins >= 1, quest.id)
    seen[quest.id] = true
  end
  assert(#book > 0)
end)

test.case("the book opens", function()
  test.send { type = "join", actor = "ada" }
  local result = test.send { type = "quests", actor = "ada", expect = { screens = true } }
  test.equal(result.events[1].dialog, "quests:book")
end)
