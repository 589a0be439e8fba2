-- A town library's books, members and loans.
CREATE TABLE books AS
SELECT 1 + i AS book_id,
  'The ' || ['Silent', 'Hidden', 'Golden', 'Broken', 'Distant', 'Crimson', 'Frozen', 'Hollow', 'Wild', 'Paper',
    'Iron', 'Secret', 'Burning', 'Quiet', 'Glass'][1 + i % 15] || ' ' || ['River', 'Garden', 'Crown', 'Harbour',
    'Orchard', 'Tower', 'Island', 'Letter', 'Road', 'Forest', 'Mirror', 'Bridge', 'Storm', 'Key'][1 + i // 15] AS title,
  person(300 + r(i, 'a', 45)) AS author, 1960 + r(i, 'y', 64) AS pub_year, 90 + r(i, 'p', 700) AS pages,
  pick(i, 'g', ['Crime', 'Romance', 'Fantasy', 'History', 'Biography', 'Sci-Fi']) AS genre, 1 + r(i, 'c', 4) AS copies
FROM range(210) t(i);
CREATE TABLE members AS
SELECT 1 + i AS member_id, person(i) AS full_name, DATE '2024-01-01' + r(i, 'j', 850) AS joined_on,
  pick(i, 't', ['Adult', 'Adult', 'Student', 'Senior', 'Child']) AS membership_type,
  pick(i, 'b', ['Central', 'Central', 'Eastside', 'Millbrook']) AS home_branch, r(i, 'n', 3) = 0 AS newsletter_opt_in
FROM range(260) t(i);
CREATE TABLE loans AS
SELECT 1 + i AS loan_id, 1 + least(r(i, 'b', 210), r(i, 'bb', 210)) AS book_id, member_id,
  joined_on + r(i, 'd', DATE '2026-05-25' - joined_on) AS checkout_date, checkout_date + 21 AS due_date,
  if(r(i, 'o', 18) > 0, least(checkout_date + 3 + r(i, 'r', 26), DATE '2026-06-14'), NULL) AS returned_date,
  (greatest(coalesce(returned_date - due_date, 0), 0) * 0.25)::DECIMAL(6, 2) AS fine_amt,
  if(fine_amt > 0, pick(i, 'f', ['Y', 'Y', 'N']), NULL) AS fine_paid
FROM range(1400) t(i) JOIN members ON member_id = 1 + r(i, 'm', 245) ORDER BY i;
