-- Random draws as pure functions of the seed, a stream's name and a row's number. They use only whole numbers and
-- exactly rounded arithmetic, so the data does not depend on DuckDB's version or on the order in which threads run.
-- The program defines seed() and size() before this.

CREATE TEMP MACRO salt(stream) AS ('0x' || left(md5(stream || seed()), 8))::BIGINT;
CREATE TEMP MACRO stir(x) AS (xor(x, x >> 16) * 73244475) & 4294967295;

-- From 0 up to 1.
CREATE TEMP MACRO chance(stream, n) AS stir(stir((n::BIGINT * 1597334677 + salt(stream)) & 4294967295))::DOUBLE / 4294967296;
-- Whole numbers from 0 up to `bound`: even, thinning out towards the top, and heaped in the middle.
CREATE TEMP MACRO below(stream, n, bound) AS floor(chance(stream, n) * bound)::BIGINT;
CREATE TEMP MACRO skewed(stream, n, bound) AS floor(chance(stream, n) * chance(stream || '+', n) * bound)::BIGINT;
CREATE TEMP MACRO heaped(stream, n, bound) AS floor((chance(stream, n) + chance(stream || '+', n)) / 2 * bound)::BIGINT;

CREATE TEMP MACRO one_of(stream, n, choices) AS choices[1 + below(stream, n, len(choices))];

-- Numbers the rows of a table that has a `weight` so that each owns the slots from `first_slot` on, out of `slots`.
-- An ASOF join of a drawn slot to `first_slot` then picks a row in proportion to its weight. `lot` names the rows that
-- compete, and `id` orders them.
CREATE TEMP MACRO raffle(entrants) AS TABLE
SELECT *,
       (sum(weight) OVER (PARTITION BY lot ORDER BY id) - weight)::BIGINT AS first_slot,
       (sum(weight) OVER (PARTITION BY lot))::BIGINT AS slots
FROM query_table(entrants)
WHERE weight > 0;

CREATE TEMP MACRO days_between(first_day, last_day) AS TABLE
SELECT range AS id, first_day + range::INTEGER AS day FROM range(last_day - first_day + 1);
