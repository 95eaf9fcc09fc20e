#!/usr/bin/env bash
# Records a release's fixtures in a new folder that is named after its version. See README.md.
set -euo pipefail
shopt -s inherit_errexit
program=$(realpath "${1:?usage: record.sh PROGRAM CHECKOUT}")
checkout=$(realpath "${2:?usage: record.sh PROGRAM CHECKOUT}")
here=$(realpath "$(dirname "$0")")
out=$here/$("$program" --version | awk '{print $NF}')
mkdir "$out" "$out"/{packs,saves,served}
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -r "$work"' EXIT
cd "$work"

# The wording of errors may improve, so only their codes are pinned.
unworded='walk(if type == "object" and has("code") then del(.error, .traceback) else . end)'

hash_of() { echo '{"type": "inspect"}' | "$program" run --json --world "$1" - 2>/dev/null | jq -er .output.hash; }

# The API is kept as source, which any later Go can read, unlike the compiler's export data.
record_api() {
	local public file
	local files='{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}} {{end}}{{end}}'
	public=$(go -C "$checkout" list -f '{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}' ./... | grep -v /internal/)
	for file in "$checkout"/go.{mod,sum} $(go -C "$checkout" list -deps -f "$files" $public); do
		install -D -m 644 "$file" "api/${file#"$checkout"/}"
	done
	find api -type f ! -name '*.go' ! -name 'go.*' -exec truncate -s 0 {} + # embedded files need only exist
	tar -C api --sort=name --owner=0 --group=0 --numeric-owner --mtime=@0 -c . | gzip -9n >"$out/api.tar.gz"
}

record_packs() {
	cp -r "$checkout"/games/survival/packs/*/ "$out/packs"
	"$program" new "$out/packs/starter" >/dev/null
	rm -r "$out"/packs/*/README.md "$out"/packs/starter/{.sandboxctl,.luarc.json,.taplo.toml}
}

# record_save GAME BATCH PATTERN FLAG... saves after the batch's first line that matches, and goes on with the rest.
record_save() {
	local folder=$out/saves/$1 save=$1.json batch=$2 pattern=$3
	shift 3
	mkdir "$folder"
	sed "/$pattern/q" "$batch" | "$program" run --quiet --save "$save" "$@" - >/dev/null
	gzip -9n <"$save" >"$folder/save.json.gz"
	{
		echo '{"type": "inspect"}'
		sed "1,/$pattern/d" "$batch"
		echo '{"type": "inspect"}'
	} >"$folder/more.jsonl"
	"$program" run --json --save "$save" "$folder/more.jsonl" | jq -c "$unworded" >"$folder/results.jsonl"
}

record_saves() {
	"$program" example >example.jsonl
	record_save base example.jsonl '"amount": 11'
	record_save cram "$checkout/games/cram/tests/table.jsonl" 'Tank buys MediumProjectile' --game cram
	record_save gwentstone "$checkout/games/gwentstone/tests/heroes.jsonl" 'Thorina takes' --game gwentstone
	record_save lanes "$checkout/games/lanes/tests/rounds.jsonl" '"simulate"' --game lanes
	record_save rogue "$checkout/games/rogue/tests/fights.jsonl" 'The spider hits the player for 3' --game rogue
}

export SANDBOXCTL_TOKEN=operator-token-of-the-tests # servertest.Operator
declare -A tokens=([operator]=$SANDBOXCTL_TOKEN)

start() {
	rm -f address
	mkfifo address
	"$program" serve --data data --listen 127.0.0.1:0 --pack probe --tick-rate "$1" >address 2>>server.log &
	server=$!
	exec 3<address
	world=$(head -1 <&3 | grep -o 'http://[^/ ]*')/v1/worlds/main
}

stop() {
	kill "-$1" "$server"
	wait "$server" || [ "$1" = KILL ]
	server=
}

call() { curl -sS --noproxy '*' -H "Authorization: Bearer ${tokens[$1]}" "$world$2" "${@:3}"; }
operator() { call operator "$@" --fail; }
head_seq() { operator "" | jq -e .seq; }

# note BY BODY adds a call to calls.jsonl, with the answer on standard input.
note() { jq -c --arg by "$1" --arg body "$2" "{by: \$by, body: \$body, answer: $unworded}" >>"$out/served/calls.jsonl"; }

post() { call "$1" /requests --data-binary "$2" | note "$1" "$2"; }

reload() { operator /packs -X PUT | jq -c '{reload: .seq}' >>"$out/served/calls.jsonl"; }

# The clock's ticks are noted as the operator's, which replay alike.
run_clock() {
	local before after
	before=$(head_seq)
	stop TERM
	start 40
	sleep 0.5
	stop TERM
	start 0
	after=$(head_seq)
	echo "{\"seq\": $after}" | note operator "{\"type\": \"tick\", \"repeat\": $((after - before))}"
}

# boundary TYPE WORK searches a copy of the world for the largest n within the budget, then posts n + 1 and n.
boundary() {
	local format="{\"type\": \"$1\", \"actor\": \"ada\", \"work\": \"$2\", \"n\": %d}" under=0 over=$((1 << 27)) n results
	operator /state >now.json
	while ((over - under > 1)); do
		n=$(((under + over) / 2))
		results=$(printf "$format" $n | "$program" run --json --world now.json - 2>/dev/null)
		if [[ $results == *'"script_limit"'* ]]; then over=$n; else under=$n; fi
	done
	post ada "$(printf "$format" $over)"
	post ada "$(printf "$format" $under)"
}

play() {
	post operator '{"type": "join", "actor": "ada", "equipment": ["charm"], "inventory": [{"item": "wood", "count": 3.0}, null]}'
	post bob '{"type": "join", "request_id": "hello"}'
	post ada '{"type": "mine", "at": [17, 8], "request_id": 7}'
	post ada '{"type": "mine", "at": [20, 9], "request_id": "refused"}'
	post bob '{"type": "note", "key": "b", "request_id": 7} {"type": "alarm", "ticks": 2, "request_id": "caf\u00e9"}'
	post operator '{"type": "add_effect", "target": "bob", "effect": "focus", "duration": 9, "value": 0.7, "request_id": "hello"}'
	post ada '{"type": "alarm", "ticks": 6, "repeat": 2, "request_id": 1.5}'
	post ada '{"type": "inspect", "view": "ada", "request_id": "look"}'
	post ada '{"type": "alarm", "ticks": 100000}'
	post ada '{"type": "oops"}'
	post operator '{"type": "tick", "repeat": 5}'
}

spell_oddly() {
	post ada '{"TYPE": "Craft", "Recipe": "stick"}'
	post ada '{"Container": "INVENTORY", "type": "sToRe", "ACTOR": "ada", "Index": 5.0}'
	post ada $'# a comment\r\n{\r\n\t"type" : "move",\r\n\t"at" : [ 2.05e1,\n 8.0 ]\r\n}\r\n'
	post bob '[{"type": "move", "at": [21, 8], "expect": {"ok": false}}, {"type": "move", "at": [20, 8], "Expect": {}, "REPEAT": 2.0}]'
	post bob '{"\u0074ype": "n\u006fte", "\u0061ctor": "b\u006fb", "key": "\"\\\/\n\u00e9\ud83d\ude00é", "Request_ID": "odd"}'
	post bob '{"type": "NOTE", "KEY": "Case", "Value": {"Type": "x", "actor": [1e2, -0.0, 0.10, null, {}, []]}, "times": 3.0}'
	post bob '{"type": "keepall", "Mixed": 1E0, "expect": {"ok": true}, "repeat": 1, "request_id": "all", "nested": {"repeat": 2}}'
	post operator '{"type": "KeepAll"}'
	post operator '{"type": "Add_Effect", "Target": "ada", "effect": "focus", "duration": "Till_Death", "value": 1e-1}'
	post ada '{"type": "note", "key": "k", "times": 10}'
	post ada '{"type": "loot", "container": "inventory", "index": 9007199254740993}'
	post ada '{"type": "loot", "container": "inventory", "index": -1}'
	post ada '{"type": "move", "at": [1e999, 8]}'
	post ada '{"type": "move", "at": [-1, 1e300]}'
	post operator '{"type": "add_effect", "target": "ada", "effect": "focus", "duration": 0}'
	post operator '{"type": "join", "actor": "eve", "max_hp": 1e30}'
	post ada '{"type": "craft", "recipe": "Stick"}'
}

record_served() {
	local player kind seq
	cp -r "$here/probe" .
	start 0
	for player in ada bob; do
		tokens[$player]=$(operator /tokens -d "{\"player\": \"$player\"}" | jq -er .token)
	done
	jq -n --arg ada "${tokens[ada]}" --arg bob "${tokens[bob]}" --arg operator "$SANDBOXCTL_TOKEN" '$ARGS.named' >"$out/served/tokens.json"
	play
	spell_oddly
	run_clock
	for kind in nothing language tables strings data world effects follow_ups; do
		boundary spend_steps $kind
		boundary spend_memory $kind
	done
	boundary spend_follow_ups follow_ups
	boundary spend_data data
	post ada '{"type": "unpad"}'

	# Version 2 has a migration, another apply, and the default budgets.
	printf 'version = "2.0"\ndepends = ["base"]\n' >probe/pack.toml
	sed -i 's/value \* 1.5/value * 4/' probe/scripts/play.lua
	echo 'sandbox.migrate("2.0", function(ctx) ctx.data.gold = { cents = ctx.data.gold * 100 } end)' >probe/scripts/upgrade.lua
	reload
	post ada '{"type": "inspect", "target": "ada"} {"type": "inspect", "view": "ada"}'
	post ada '{"type": "hit", "target": "bob", "repeat": 3, "request_id": "after the reload"}'
	post operator '{"type": "tick", "repeat": 2}'
	post bob '{"type": "leave"}'
	boundary spend_follow_ups nothing
	boundary spend_memory nothing
	boundary spend_steps nothing
	post operator '{"type": "inspect", "data": "probe"} {"type": "inspect"}'

	for seq in $(seq "$(head_seq)"); do
		operator "/state?at=$seq" >past.json
		operator "/history/$seq" | jq -c --arg hash "$(hash_of past.json)" "{hash: \$hash, step: (del(.request, .stories) | $unworded)}"
	done >"$out/served/history.jsonl"
	stop KILL # which leaves the last inputs to be replayed
	sqlite3 data/worlds.db 'PRAGMA wal_checkpoint(TRUNCATE)' >/dev/null
	gzip -9n <data/worlds.db >"$out/served/worlds.db.gz"
}

record_api
record_packs
record_saves
record_served
