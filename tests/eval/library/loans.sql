CREATE TABLE loans (id INTEGER PRIMARY KEY, branch INTEGER, title TEXT, state TEXT, fine INTEGER);
INSERT INTO loans VALUES (1, 1, 'Emma', 'open', 100), (2, 1, 'Ulysses', 'returned', 250), (3, 1, 'Emma', 'returned', 0),
  (4, 1, 'Walden', 'open', 250), (5, 2, 'Dracula', 'open', 900);
