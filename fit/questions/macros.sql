-- What the scripts here draw their made-up rows with. A script may replace any of them.
CREATE TEMP MACRO r(i, salt, n) AS (md5_number_lower(salt || ':' || i::VARCHAR) % n::UBIGINT)::INTEGER;
CREATE TEMP MACRO pick(i, salt, xs) AS xs[1 + r(i, salt, len(xs))];
CREATE TEMP MACRO person(k) AS
  ['Anna', 'Ben', 'Carla', 'Dev', 'Elena', 'Femi', 'Grace', 'Hugo', 'Ines', 'Jonas', 'Keiko', 'Liam', 'Maya',
   'Noah', 'Olga', 'Priya', 'Rosa', 'Sam', 'Tariq', 'Vera'][1 + k % 20] || ' ' ||
  ['Adams', 'Becker', 'Chen', 'Diaz', 'Evans', 'Fischer', 'Gupta', 'Haddad', 'Ito', 'Jensen', 'Kowalski', 'Lopez',
   'Murphy', 'Novak', 'Okafor', 'Patel', 'Quinn', 'Rossi', 'Silva', 'Turner', 'Usman', 'Vogel', 'Walsh'][1 + k % 23];
CREATE TEMP MACRO day_from(i, salt, d) AS d + r(i, salt, DATE '2026-06-15' - d);
CREATE TEMP MACRO if_past(d) AS CASE WHEN d < DATE '2026-06-15' THEN d END;
CREATE TEMP MACRO resident(i) AS
  ['Ada', 'Bruno', 'Cleo', 'Dmitri', 'Esme', 'Farid', 'Greta', 'Hana', 'Idris', 'Jonas', 'Keira', 'Luis', 'Mona',
   'Nils', 'Olga', 'Pablo', 'Rita', 'Sven', 'Tessa', 'Umar', 'Vera', 'Wes', 'Yara'][1 + i % 23] || ' ' ||
  ['Abbott', 'Berg', 'Costa', 'Doyle', 'Eze', 'Fischer', 'Garcia', 'Holm', 'Iqbal', 'Jensen', 'Kovac', 'Larsen',
   'Meyer', 'Nolan', 'Okafor', 'Perez', 'Quist', 'Rossi', 'Sato', 'Tanaka', 'Varga', 'Walsh'][1 + i % 22];
