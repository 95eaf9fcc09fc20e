-- The quests that can be done with the packs that are loaded, in order.
local book = {}

for id, quest in pairs(sandbox.data("quests").quests) do
  if not quest.needs or sandbox.has(quest.needs) then
    local entry = sandbox.copy(quest)
    entry.id = id
    entry.count = quest.count or 1
    book[#book + 1] = entry
  end
end
table.sort(book, function(a, b) return a.order < b.order end)

return book
