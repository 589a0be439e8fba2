CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE bank_calls AS SELECT
  (19+r(i,'bana',62)) AS "age",
  pick(i,'banj',['admin','technician','management','retired','student','services']) AS "job",
  pick(i,'banm',['married','single','divorced']) AS "marital",
  pick(i,'bane',['primary','secondary','tertiary']) AS "education",
  (0+r(i,'banb',9001))-700 AS "balance",
  pick(i,'banh',['yes','no']) AS "housing_loan",
  pick(i,'banc',['cellular','telephone']) AS "contact",
  DATE '2026-06-14'-r(i,'band',165) AS "call_date",
  (10+r(i,'banu',1191)) AS "duration_sec",
  (1+r(i,'bann',8)) AS "num_contacts",
  pick(i,'bany',['yes','no','no','no','no']) AS "subscribed"
FROM range(2000) t(i) ORDER BY i;
