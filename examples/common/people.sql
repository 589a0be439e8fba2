-- Made-up people. The first 2,450 have names of their own; after that, names repeat as they do in life.

CREATE TEMP MACRO first_name(n) AS [
  'Amara', 'Björn', 'Chloé', 'Dmitri', 'Elena', 'Farid', 'Greta', 'Hiro', 'Inès', 'Jamal', 'Keira', 'Luca', 'Maya',
  'Nikhil', 'Olga', 'Pablo', 'Quinn', 'Rosa', 'Seán', 'Tariq', 'Uma', 'Viktor', 'Wendy', 'Xavier', 'Yusuf', 'Zoë',
  'Aisha', 'Bruno', 'Carmen', 'Declan', 'Esther', 'Felix', 'Gloria', 'Hassan', 'Ingrid', 'José', 'Kofi', 'Leila',
  'Mateo', 'Nora', 'Oscar', 'Priya', 'Renée', 'Samuel', 'Tessa', 'Vera', 'Walter', 'Yara', 'Anton'
][1 + (n * 11 + salt('first name')) % 49];

CREATE TEMP MACRO last_name(n) AS [
  'Abbott', 'Bergström', 'Castillo', 'D''Angelo', 'Eriksen', 'Fontaine', 'García', 'Haddad', 'Ito', 'Jansen',
  'Kowalski', 'Lindqvist', 'Müller', 'Nguyen', 'O''Brien', 'Patel', 'Quintero', 'Rossi', 'Singh', 'Tanaka', 'Underwood',
  'Varga', 'Whitaker', 'Xu', 'Yilmaz', 'Zimmerman', 'Adeyemi', 'Baptiste', 'Chen', 'Dubois', 'Evans', 'Ferreira',
  'Gallagher', 'Horvat', 'Ibrahim', 'Jiménez', 'Kim', 'Lloyd-Jones', 'Mensah', 'Novák', 'Okafor', 'Petrov', 'Rahman',
  'Silva', 'Thompson', 'van der Berg', 'Walsh', 'Yamamoto', 'Núñez', 'MacLeod'
][1 + (n * 7 + salt('last name')) % 50];

CREATE TEMP MACRO person(n) AS first_name(n) || ' ' || last_name(n);
CREATE TEMP MACRO email_of(name, n) AS
  regexp_replace(replace(lower(strip_accents(name)), ' ', '.'), '[^a-z.]', '', 'g') || n || '@example.com';
-- 555-0100 to 555-0199 are set aside for fiction.
CREATE TEMP MACRO phone_of(n) AS printf('(%d) 555-01%02d', 201 + below('area code', n, 700), n % 100);
