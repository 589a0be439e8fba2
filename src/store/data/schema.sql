-- Format 1. A caller is JSON with role, tenant and attrs. Empty text stands for "none".
CREATE TABLE tokens (
  name TEXT NOT NULL UNIQUE,
  hash TEXT NOT NULL UNIQUE,
  caller TEXT NOT NULL,
  may_approve INTEGER NOT NULL,
  may_evaluate INTEGER NOT NULL,
  created TEXT NOT NULL,
  expires TEXT NOT NULL,
  revoked TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE log (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time TEXT NOT NULL,
  name TEXT NOT NULL,
  caller TEXT NOT NULL,
  mart TEXT NOT NULL,
  channel TEXT NOT NULL,
  action TEXT NOT NULL,
  question TEXT NOT NULL,
  sql TEXT NOT NULL,
  sql_run TEXT NOT NULL,
  verdict TEXT NOT NULL,
  reason TEXT NOT NULL,
  missing TEXT NOT NULL,
  message TEXT NOT NULL,
  rows INTEGER NOT NULL,
  findings TEXT NOT NULL,
  cost TEXT NOT NULL,
  approvals TEXT NOT NULL,
  ms REAL NOT NULL,
  arguments TEXT NOT NULL
) STRICT;

CREATE TABLE approvals (
  id TEXT PRIMARY KEY,
  time TEXT NOT NULL,
  name TEXT NOT NULL,
  caller TEXT NOT NULL,
  mart TEXT NOT NULL,
  question TEXT NOT NULL,
  sql TEXT NOT NULL,
  state TEXT NOT NULL,
  decided_by TEXT NOT NULL DEFAULT '',
  decided TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX approvals_by_time ON approvals (time);
