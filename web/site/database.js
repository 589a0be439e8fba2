// The site's data, in DuckDB-Wasm. That fetches its time zones from its makers' site, so they are done without: each
// zoned column is shown as the session's clock reads it.
import { changes, offset } from "./zones.js";

const quoted = (/** @type {string} */ name) => `"${name.replaceAll('"', '""')}"`;
const [earliest, latest] = [Date.UTC(1900, 0) / 1000, Date.UTC(2100, 0) / 1000];

export class Database {
  /** @type {{table: string, column: string}[]} */
  #zoned = [];
  #clock = "";
  #clocksChange = false;

  /** @param {any} duckdb as duckdb.js makes it @param {Uint8Array} file
   * @param {{name: string, columns: {name: string, kind: string}[]}[]} tables */
  constructor(duckdb, file, tables) {
    duckdb.open({});
    duckdb.registerFileBuffer("data.duckdb", file);
    this.connection = duckdb.connect();
    this.#rows("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
    this.#rows("ATTACH 'data.duckdb' AS stored (READ_ONLY); CREATE MACRO on_clock(t) AS CAST(t AS TIMESTAMP)");
    for (const table of tables) {
      const list = table.columns.map(({ name, kind }) => {
        if (kind !== "timestamptz") return quoted(name);
        this.#zoned.push({ table: table.name, column: name });
        return `on_clock(${quoted(name)}) AS ${quoted(name)}`;
      });
      this.#rows(
        `CREATE VIEW ${quoted(table.name)} AS SELECT ${list.join(", ")} FROM stored.main.${quoted(table.name)}`,
      );
    }
    const ends = this.#zoned.flatMap(({ table, column }) => {
      const seconds = `epoch(CAST(${quoted(column)} AS TIMESTAMP))`;
      return this.#rows(`SELECT min(${seconds}), max(${seconds}) FROM stored.main.${quoted(table)}`)[0];
    });
    const known = ends
      .filter((end) => end !== null)
      .map((end) => Math.floor(Math.min(Math.max(end, earliest), latest)));
    this.span = known.length > 0 ? [Math.min(...known), Math.max(...known) + 1] : [0, 0];
  }

  /** @param {string} sql @returns {any[][]} */
  #rows(sql) {
    const table = this.connection.query(sql);
    const columns = Array.from({ length: table.numCols }, (_, at) => [...table.getChildAt(at)]);
    return Array.from({ length: table.numRows }, (_, row) => columns.map((column) => column[row]));
  }

  /** @param {string} zone */
  #setClock(zone) {
    const today = new Date(Date.now() + (offset(zone, Date.now()) ?? 0) * 1000).toISOString().slice(0, 10);
    if (this.#clock === zone + today) return;
    const steps = changes(zone, this.span[0], this.span[1]);
    const last = offset(zone, (steps.at(-1)?.seconds ?? this.span[0]) * 1000);
    const cases = steps.map(({ seconds, before }) => `WHEN epoch(CAST(t AS TIMESTAMP)) < ${seconds} THEN ${before}`);
    const shift = steps.length > 0 ? `CASE ${cases.join(" ")} ELSE ${last} END` : last;
    this.#rows(`CREATE OR REPLACE MACRO on_clock(t) AS CAST(t AS TIMESTAMP) + to_seconds(${shift});
      CREATE OR REPLACE MACRO "current_date"() AS DATE '${today}';
      CREATE OR REPLACE MACRO timezone(zone, t) AS
        CASE WHEN zone = '${zone.replaceAll("'", "''")}' THEN t ELSE error('a site knows only the time zone of its caller') END`);
    [this.#clock, this.#clocksChange] = [zone + today, steps.length > 0];
  }

  /** As src/db/described.h has it. Every cell is text, so that no number passes through a double.
   * @param {{sql: string, time_zone: string, max_rows: number?}} request */
  run({ sql, time_zone, max_rows }) {
    try {
      this.#setClock(time_zone);
      const query = sql.replace(/;\s*$/, "");
      const mentions = (/** @type {{column: string}} */ { column }) =>
        query.toLowerCase().includes(column.toLowerCase());
      if (this.#clocksChange && /\b(epoch|date_?diff|date_?sub|age\s*\()/i.test(query) && this.#zoned.some(mentions))
        return { error: "a site cannot measure the time between instants where the clocks change" };
      const columns = this.#rows(`DESCRIBE ${query}`).map(([name, type]) => ({ name, type }));
      const limit = max_rows === null ? "" : `LIMIT ${max_rows}`;
      return { columns, rows: this.#rows(`SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (${query}\n) ${limit}`) };
    } catch (error) {
      return { error: String(error instanceof Error ? error.message : error).split("\n")[0] };
    }
  }
}
