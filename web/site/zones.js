// Time zones, from the browser's own tables.

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/** Seconds east of UTC, or null for an unknown zone. @param {string} zone @param {number} ms since 1970 */
export function offset(zone, ms) {
  try {
    const format =
      formats.get(zone) ?? new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    formats.set(zone, format);
    const [, sign, hours, minutes, seconds] = format.format(ms).match(/GMT([+-])(\d+):(\d+):?(\d*)/) ?? [];
    return sign ? Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) : 0;
  } catch {
    return null;
  }
}

/** When the zone's clocks change between two instants, each with the offset that ends then.
 * @param {string} zone @param {number} from @param {number} to both in seconds since 1970 */
export function changes(zone, from, to) {
  const week = 7 * 86400;
  const at = (/** @type {number} */ seconds) => offset(zone, seconds * 1000);
  const found = [];
  for (let start = from; start < to; start += week) {
    const before = at(start);
    let [low, high] = [start, start + week];
    if (at(high) === before) continue;
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      [low, high] = at(middle) === before ? [middle, high] : [low, middle];
    }
    found.push({ seconds: high, before });
  }
  return found;
}
