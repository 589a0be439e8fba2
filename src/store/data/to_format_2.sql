-- From format 1 to 2. A new store is made as format 1 and then brought here, so this runs in every test.
ALTER TABLE tokens ADD COLUMN may_edit INTEGER NOT NULL DEFAULT 0;

CREATE TABLE history (
  position INTEGER PRIMARY KEY,
  id INTEGER NOT NULL UNIQUE DEFAULT (random() & 0xFFFFFFFFFFFFF),  -- a count would tell how much others ask
  time TEXT NOT NULL,
  name TEXT NOT NULL,
  caller TEXT NOT NULL,
  mart TEXT NOT NULL,
  turn TEXT NOT NULL,
  pinned INTEGER NOT NULL DEFAULT 0,
  cleared INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX history_by_person ON history (name, caller, mart);

CREATE TABLE marks (
  entry INTEGER PRIMARY KEY REFERENCES log (id),
  time TEXT NOT NULL,
  is_right INTEGER NOT NULL,
  comment TEXT NOT NULL
) STRICT;
