package vm_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

var workloads = []struct{ name, source string }{
	{"arithmetic", `return function()
		local x = 0
		for i = 1, 1000 do x = x + i * 2 - i / 4 end
		return x
	end`},
	{"mix", `local function describe(item) return item.name .. ":" .. item.count end
	return function()
		local items, totals, parts = {}, {}, {}
		for i = 1, 100 do items[#items + 1] = { name = "item" .. i % 10, count = i } end
		for _, item in ipairs(items) do totals[item.name] = (totals[item.name] or 0) + item.count end
		for i = 1, #items do
			if items[i].count > 50 then table.insert(parts, describe(items[i]):upper()) end
		end
		local sum = 0
		for _, total in pairs(totals) do sum = sum + math.max(total, 500) end
		return #table.concat(parts, ",") + sum
	end`},
	{"methods", `local class = {}
	class.__index = class
	function class:get() return self.n end
	function class:add(n) self.n = self:get() + n end
	return function()
		local object = setmetatable({ n = 0 }, class)
		for i = 1, 300 do object:add(i) end
		return object.n
	end`},
	{"stores", `return function()
		local t, best = { 0, 0, 0, 0, 0, 0, 0, 0 }, 0
		for i = 1, 100 do
			for j = 1, 8 do
				t[j] = t[j] + i
				if t[j] > best then best = t[j] end
			end
		end
		return best
	end`},
}

// BenchmarkAgainstStock runs each workload by turns here and on gopher-lua as it comes,
// and reports the ratio of the times.
func BenchmarkAgainstStock(b *testing.B) {
	for _, workload := range workloads {
		b.Run(workload.name, func(b *testing.B) {
			guarded, stock := mustLoad(b, workload.source), lua.NewState()
			require.NoError(b, stock.DoString(workload.source))
			var guardedTime, stockTime time.Duration
			for b.Loop() {
				start := time.Now()
				got, err := guarded.call(hookBudget())
				middle := time.Now()
				stock.Push(stock.Get(1))
				stockErr := stock.PCall(0, 1, nil)
				guardedTime, stockTime = guardedTime+middle.Sub(start), stockTime+time.Since(middle)
				if err != nil || stockErr != nil || got != stock.Get(2) {
					b.Fatal(got, err, stock.Get(2), stockErr)
				}
				stock.Pop(1)
			}
			b.ReportMetric(float64(stockTime)/float64(b.N), "stock-ns/op")
			b.ReportMetric(float64(guardedTime)/float64(b.N), "ns/op")
			b.ReportMetric(float64(guardedTime)/float64(stockTime), "guarded/stock")
		})
	}
}

func BenchmarkEmptyDo(b *testing.B) {
	r, budget := vm.New(), &vm.Budget{Steps: math.MaxInt64}
	b.ReportAllocs()
	for b.Loop() {
		if err := r.Do(budget, nil, func(*vm.Thread) {}); err != nil {
			b.Fatal(err)
		}
	}
}
