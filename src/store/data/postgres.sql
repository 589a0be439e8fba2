-- Format 2, with the tables and columns that a file has. Empty text stands for "none".
CREATE TABLE store_format (version integer NOT NULL);
INSERT INTO store_format VALUES (2);

-- PostgreSQL reads no JSON that holds \u0000.
CREATE FUNCTION json_text(document text, member text) RETURNS text LANGUAGE sql IMMUTABLE
  AS $$ SELECT replace(document, '\u0000', '\ufffd')::json ->> member $$;

CREATE TABLE tokens (
  rowid bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL UNIQUE,
  hash text NOT NULL UNIQUE,
  caller text NOT NULL,
  may_approve integer NOT NULL,
  may_evaluate integer NOT NULL,
  may_edit integer NOT NULL,
  created text NOT NULL,
  expires text NOT NULL,
  revoked text NOT NULL DEFAULT ''
);

CREATE TABLE log (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  time text COLLATE "C" NOT NULL,
  name text NOT NULL,
  caller text NOT NULL,
  mart text NOT NULL,
  channel text NOT NULL,
  action text NOT NULL,
  question text NOT NULL,
  sql text NOT NULL,
  sql_run text NOT NULL,
  verdict text NOT NULL,
  reason text NOT NULL,
  missing text NOT NULL,
  message text NOT NULL,
  rows bigint NOT NULL,
  findings text NOT NULL,
  cost text NOT NULL,
  approvals text NOT NULL,
  ms double precision NOT NULL,
  arguments text NOT NULL
);

CREATE TABLE approvals (
  rowid bigint GENERATED ALWAYS AS IDENTITY,
  id text PRIMARY KEY,
  time text COLLATE "C" NOT NULL,
  name text NOT NULL,
  caller text NOT NULL,
  mart text NOT NULL,
  question text NOT NULL,
  sql text NOT NULL,
  state text NOT NULL,
  decided_by text NOT NULL DEFAULT '',
  decided text NOT NULL DEFAULT ''
);
CREATE INDEX ON approvals (time);

CREATE TABLE history (
  position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id bigint NOT NULL UNIQUE DEFAULT floor(random() * 2 ^ 52),  -- a count would tell how much others ask
  time text NOT NULL,
  name text NOT NULL,
  caller text NOT NULL,
  mart text NOT NULL,
  turn text NOT NULL,
  pinned integer NOT NULL DEFAULT 0,
  cleared integer NOT NULL DEFAULT 0
);
CREATE INDEX ON history USING hash (name);

CREATE TABLE marks (
  entry bigint PRIMARY KEY,
  time text NOT NULL,
  is_right integer NOT NULL,
  comment text NOT NULL
);
