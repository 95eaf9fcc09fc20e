package scripting_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// gives plays probes: each body with what must come of it, in the notation of play.
func gives(t *testing.T, cases map[string]string) {
	t.Helper()
	for body, want := range cases {
		start(t, probe(body)).play(`"type":"probe"` + want)
	}
}

func TestCopy(t *testing.T) {
	gives(t, map[string]string{
		`return { sandbox.copy(1), sandbox.copy("a"), sandbox.copy(sandbox.null) }`:                                            ` ~ "output":[1,"a",null]`,
		`local a = { { 1 } } local b = sandbox.copy(a) b[1][1] = 2 return { a, b }`:                                            ` ~ "output":[[[1]],[[2]]]`,
		`ctx.data.a = { n = 1 } local b = sandbox.copy(ctx.data) b.a.n = 2 return { ctx.data, b }`:                             ` ~ "output":[{"a":{"n":1}},{"a":{"n":2}}]`,
		`local w = sandbox.copy(sandbox.rules.items.wood) w.extra.fuel = w.extra.fuel + 1 return w.extra`:                      ` ~ "output":{"fuel":4}`,
		`ctx.data.o = sandbox.object {} return { sandbox.copy(ctx.data.o), sandbox.copy(sandbox.object {}), sandbox.copy {} }`: ` ~ "output":[{},{},[]]`,
		`return sandbox.copy(setmetatable({}, { __index = { n = 1 } })).n`:                                                     ` ~ "output":1`,
		`return sandbox.copy(ctx.entity("ada")).weapon == nil`:                                                                 ` ~ "output":true`,
		`local a = {} a.a = a sandbox.copy(a)`:                                                                                 ` => script_error ~ main.lua:1: ~ the table to copy`,
		`local a = {} for _ = 1, 30 do a = { a, a } end sandbox.copy(a)`:                                                       ` => script_limit`,
		`sandbox.copy()`: ` => script_error ~ bad argument #1`,
	})
}

func TestParseJSON(t *testing.T) {
	gives(t, map[string]string{
		`return sandbox.parse_json('{"a": [1, null, {}, []], "b": "\\u00e9"}')`:                       ` ~ "output":{"a":[1,null,{},[]],"b":"é"}`,
		`return sandbox.parse_json("[9007199254740992, -9007199254740993, 1e2]")`:                     ` ~ "output":[9007199254740992,"-9007199254740993",100]`,
		`local t = sandbox.parse_json("[[1]]") t[1][2] = 2 ctx.data.t = t return t`:                   ` ~ "output":[[1,2]]`,
		`return { sandbox.parse_json("false") }`:                                                      ` ~ "output":[false]`,
		`local v, why, line = sandbox.parse_json("[1,\n2,\nx]") return { v == nil, type(why), line }`: ` ~ "output":[true,"string",3]`,
		`return (select(3, sandbox.parse_json("")))`:                                                  ` ~ "output":1`,
		`return sandbox.parse_json(("["):rep(1e4) .. ("]"):rep(1e4)) == nil`:                          ` ~ "output":true`,
		`sandbox.parse_json("[" .. ("0,"):rep(1e6) .. "0]")`:                                          ` => script_limit`,
		`sandbox.parse_json(1)`: ` => script_error ~ string expected`,
	})
}

func TestUtilitiesWorkWhileLoading(t *testing.T) {
	start(t, script(`
		local kept = { sandbox.parse_json('{"a": [1], "b": {}}'), sandbox.copy { sandbox.int.bor(1, 2) } }
		sandbox.request("read", function() return kept end)
		sandbox.request("write", function() kept[1].a[1] = 2 end)`)).play(`
		"type":"read" ~ "output":[{"a":[1],"b":{}},[3]]
		"type":"write" => script_error ~ read-only`)
}

func TestIntAgreesWithBigNumbers(t *testing.T) {
	g := start(t, probe(`local int, a, b = sandbox.int, req.a, req.b
		return { int.band(a, b), int.bor(a, b), int.bxor(a, b), int.mulmod(a, b, req.m) }`))
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		a, b, m := random.Int64N(1<<53), random.Int64N(1<<53), 1+random.Int64N(1<<53)>>random.IntN(53)
		product := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
		g.play(fmt.Sprintf(`"type":"probe","a":%d,"b":%d,"m":%d ~ "output":[%d,%d,%d,%d]`, a, b, m, a&b, a|b, a^b, product.Mod(product, big.NewInt(m))))
	}
}

func TestIntRefusesWhatItCannotDoExactly(t *testing.T) {
	gives(t, map[string]string{
		`return sandbox.int.band(2^53, 2^53)`: ` ~ "output":` + strconv.Itoa(1<<53),
		`sandbox.int.bor(2^53, 1)`:            ` => script_error ~ the result of bor is larger than 2^53`,
		`sandbox.int.band(-1, 1)`:             ` => script_error ~ from 0 to 2^53 expected, got -1`,
		`sandbox.int.band(1, 0.5)`:            ` => script_error ~ whole number expected`,
		`sandbox.int.bxor(2^54, 1)`:           ` => script_error ~ bad argument #1`,
		`sandbox.int.bxor("1", 1)`:            ` => script_error ~ number expected`,
		`sandbox.int.mulmod(1, 1, 0)`:         ` => script_error ~ the modulus must not be 0`,
		`sandbox.int.band = nil`:              ` => script_error ~ read-only`,
	})
}
