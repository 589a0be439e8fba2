// What the server sends, as far as the page reads it. src/server/data/openapi.yaml has the whole.

/**
 * @typedef {import("./api.js").Digits | string | number | boolean | object | null} Cell
 * @typedef {{kind: string, is_measure: boolean, format: string?, minor_units: number, unit: string?,
 *   unit_column: number?, grain: string?, unfinished?: string?}} Format
 * @typedef {{columns: string[], formats: Format[], rows: Cell[][], truncated: boolean}} Rows
 * @typedef {{actor: string, step: string, ms: number, detail: Record<string, any>}} Step
 * @typedef {{code: string, message: string, suggestions: string[]}} Finding
 * @typedef {{id: string, document: string, heading: string, text: string}} Citation
 * @typedef {{requests: number, tokens: Record<string, number>?, usd: number?, usd_without_cache: number?,
 *   model_ms: number, total_ms: number}} Cost
 * @typedef {{role: string?, tenant: string?, attrs: Record<string, string>}} Caller
 * @typedef {Caller & {id: string, time: string, name: string, question: string, sql: string, state: string,
 *   decided_by: string?, mine: boolean, can_decide: boolean, can_reverse: boolean, expires: string,
 *   tenant_name: string?}} Approval
 * @typedef {{kind: string, index: number, text: string}} Part
 * @typedef {{title: string, reading: string[], unfinished: (string | null)[], parts: Part[], shape: string?,
 *   adds_up: boolean, can_drill: boolean}} View
 * @typedef {{text: string, form: string}} Edit
 * @typedef {Rows & {outcome: string, message: string, reason: string?, options: string[], sql: string?,
 *   reading: string[], notes: string[], findings: Finding[], citations: Citation[], trace: Step[], cost: Cost?,
 *   question: string, form: {order?: unknown}?, turn: number?, view: View,
 *   conversation: object, engine: string, approval: Approval?}} Answer
 * @typedef {Caller & {name: string, access: string, may_approve: boolean, may_evaluate: boolean, may_edit: boolean,
 *   is_site?: boolean, has_report?: boolean,
 *   turned_away: string?,
 *   mart: {name: string, description: string}}} Me
 * @typedef {{id: number, time: string, pinned: boolean, cleared: boolean, typed: string, title: string, question: string,
 *   outcome: string, reason: string?, engine: string, conversation: object, approval: string?,
 *   has_rows: boolean, message?: string, options?: string[]}} Turn
 * @typedef {{question: string, entry: number, message: string, sql: string, times: number, refused: number,
 *   asked_back: number, marked_wrong: number, picks: {option: string, times: number}[], comments: string[],
 *   answered_now: boolean}} Reviewed
 *
 * @typedef {{name: string, description: string, synonyms: string[]}} Described
 * @typedef {Described & {table: string, sql: string, where: string, in_words: string, notes: string[]}} Definition
 * @typedef {Described & {type: string, access: string, values: Cell[]?, notes: string[]}} Column
 * @typedef {Described & {filter_in_words: string, scoped: boolean, columns: Column[]}} Table
 * @typedef {{today: string, time_zone: string, tables: Table[], metrics: Definition[], dimensions: Definition[],
 *   segments: Definition[], joins: {from: string, to: string, name: string, on: string}[]}} Catalog
 *
 * @typedef {{id: string, passed: boolean, verdict: string, detail: string?, sql: string?}} Verdict
 * @typedef {Caller & {id: string, question: string, expected: string, gold: string?, changed: boolean,
 *   stored: Verdict?}} Case
 * @typedef {{name: string, size: number, sealed: number, running: boolean, cases: Case[],
 *   stored: {started: string, engine: string, cases: number, passed: number, wrong_answers: number}?}} Suite
 *
 * @typedef {{value: string, label: string, tenant?: string?}} Choice
 * @typedef {{name: string, start: Caller, tenants: Choice[],
 *   roles: {name: string, needs_tenant: boolean, attrs: {name: string, choices: Choice[]}[]}[]}} Example
 *
 * @typedef {{me: Me, api: import("./api.js").Api, signal: AbortSignal}} Visit One caller's stay; the signal ends it.
 */
export {};
