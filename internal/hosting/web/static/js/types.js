// The server's answers, as /openapi.json describes them. This module holds only types.

/**
 * @typedef {[number, number]} Point
 * @typedef {[number, number, number, number]} Area x, y, width and height
 * @typedef {{operator: boolean, player?: string, world?: string}} Me
 * @typedef {{name: string, seq: number, problem?: string}} ListedWorld
 * @typedef {{id: string, status: "new" | "in" | "left", tokens: number, connections: number, roles: string[]}} ListedPlayer
 * @typedef {{players: ListedPlayer[], roles: string[]}} Players
 * @typedef {{file: string, line?: number, message: string, warning?: boolean}} Problem
 * @typedef {{type: string, [field: string]: unknown}} Request
 * @typedef {{event: string, actor?: string, target?: string, item?: string, amount?: number, [field: string]: unknown}} GameEvent
 * @typedef {{type: string, ok: boolean, follow_up?: boolean, code?: string, error?: string, traceback?: string,
 *   output?: unknown, events?: GameEvent[]}} Result
 */

/**
 * @typedef {{data?: Record<string, unknown>, timer?: number}} Attached what only the operator is sent
 * @typedef {Attached & {item: string, count: number, label?: string, bar?: number, slots?: Slot[],
 *   enchantments?: {effect: string, value: number}[]}} Stack
 * @typedef {Stack | null} Slot
 * @typedef {{attack: number, defense: number, max_hp: number, speed: number, reach: number, regeneration: number,
 *   [ofPack: string]: number}} Stats
 * @typedef {{effect: string, value: number, duration: number | string}} Effect
 * @typedef {Attached & {id: string, kind: string, name: string, at: Point, hp: number, stats: Stats, effects: Effect[],
 *   gauges?: Record<string, number>, roles?: string[]}} Entity
 * @typedef {Entity & {inventory: Slot[], equipment: Slot[], weapon: Slot, armor: Slot, cursor: Slot}} Player
 * @typedef {{id: string, item: string, at: Point, slots?: Slot[]}} Chest
 * @typedef {{at: Point, stacks: Stack[]}} Pile
 * @typedef {{seq: number, tick: number, paused: boolean, width: number, height: number, spawn: Point, packs: string, area: Area,
 *   palette: string[], rows: number[][], entities: Entity[], chests: Chest[], ground: Pile[], players: string[], you?: Player,
 *   attached?: (Attached & {at: Point})[]}} View
 * @typedef {{from: number, seq: number, tick: number, paused: boolean, events: GameEvent[], stale?: boolean, packs?: string,
 *   blocks?: {at: Point, item: string | null}[], ground?: Pile[], entities?: Entity[], moved?: Record<string, Point>,
 *   gone?: string[], you?: Player | null, chests?: Chest[], view?: object}} Update
 */

/**
 * @typedef {import("./definitions.js").Item} Item
 * @typedef {import("./definitions.js").Recipe} Recipe
 * @typedef {import("./definitions.js").Mob} Mob
 * @typedef {import("./definitions.js").Drop} Drop
 * @typedef {Pick<Item, "id" | "name" | "file" | "line" | "overrides">} Named
 * @typedef {Named & Pick<Item, "glyph" | "color" | "sprite">} Visible
 * @typedef {{fair_play: boolean, hit_players: boolean, tick_rate: number, move_ms: number, hit_ms: number, mine_ms: number}} Conduct
 * @typedef {{digest: string, conduct?: Conduct, console?: string, packs: {name: string, version: string, description: string}[],
 *   items: Item[], recipes: Recipe[], mobs: Mob[], effects: import("./definitions.js").Effect[]}} Content
 */

/**
 * @typedef {{text: string, color?: string, background?: string, bold?: boolean, dim?: boolean, reverse?: boolean,
 *   key?: string, line?: string}} Span
 * @typedef {{kind: string, title?: string, frame?: string, width?: number, height?: number, grow?: boolean, children?: ScreenNode[],
 *   text?: Span[], align?: string, cells?: string[], legend?: Record<string, Span>, focus?: Point, value?: number, max?: number,
 *   color?: string, stack?: Stack, control?: Control, focused?: boolean, header?: boolean}} ScreenNode
 * @typedef {{send?: string, field?: string, value?: string, close?: boolean}} Control
 * @typedef {{text: string, help?: string, line?: string}} Hint
 * @typedef {{keys: string[], label: string, help: string}} Binding
 * @typedef {{seq: number, state: string, title: string, help: string, prompt?: string, lines: boolean, keys: Binding[],
 *   screen?: ScreenNode, said: Span[][], quit?: boolean, faults?: number, chat?: boolean, hints?: Hint[],
 *   hud?: ScreenNode[], dialog?: ScreenNode, tint?: string, follows?: boolean}} Frame
 */

/**
 * @typedef {{time?: string, by?: string, operator?: boolean}} Origin when an input was sent, and by whom
 * @typedef {Origin & {seq: number, request?: Request, reload?: boolean}} Input
 * @typedef {Origin & {seq: number, tick: number, type: string, request?: Request, code?: string, story: string}} Match
 * @typedef {{first: number, last: number, matches: Match[], cursor?: number, unknown?: string}} SearchPage
 * @typedef {{oldest: number, seq: number, inputs: Input[]}} History
 * @typedef {{kind: string, id: string, path: string, before: unknown, after: unknown}} Change
 * @typedef {Input & {results: Result[], stories: string[], changes: Change[], more_changes?: boolean}} Step
 * @typedef {Record<string, number>} Counts
 * @typedef {{item: string, cause: string, pack?: string, made: number, destroyed: number}} Flow
 * @typedef {{tick: number, seq: number, players: Record<string, {name: string, online: boolean, items: Counts, metrics?: Counts}>,
 *   chests: Record<string, {item: string, at: Point, items: Counts}>, ground: Counts, totals: Counts, metrics?: Counts,
 *   metric_errors?: Record<string, string>, flows?: Flow[]}} Statistics
 * @typedef {{failures: {seq: number, count: number, code: string, error: string, file?: string, line?: number, traceback?: string}[],
 *   profile: {pack: string, hook: string, calls: number, steps: number, max_steps: number, shared?: boolean}[],
 *   since: {seq: number, time: string, reload: boolean}, warnings: Problem[]}} Scripts
 */

export {};
