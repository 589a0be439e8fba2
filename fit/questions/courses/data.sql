-- A made-up online course platform: instructors, courses, students, enrollments, study sessions and reviews.

CREATE TABLE instructors AS SELECT i::INT AS id, resident(490 + i) AS name,
  pick(i, 'share', [0.3, 0.4, 0.5]) AS royalty_rate FROM range(1, 10) t(i);
CREATE TABLE courses AS SELECT i::INT AS id,
  ['Python Basics', 'Modern JavaScript', 'Rust in Practice', 'Web APIs', 'SQL Bootcamp', 'Machine Learning',
   'Statistics 101', 'Excel Mastery', 'Figma Essentials', 'Typography', 'UX Research', 'Logo Workshop',
   'SEO Fundamentals', 'Copywriting', 'Email Campaigns', 'Brand Strategy', 'Public Speaking', 'Negotiation',
   'Startup Finance', 'Leading Teams'][i] AS title,
  ['programming', 'data science', 'design', 'marketing', 'business'][(i + 3) // 4] AS category,
  pick(i, 'level', ['beginner', 'beginner', 'intermediate', 'advanced']) AS level, 1 + (i % 9)::INT AS instructor_id,
  39 + 10 * (i * 7 % 20)::INT AS list_price, 3 + (i * 11 % 37)::INT AS length_hours,
  DATE '2024-01-01' + if(i % 4 = 0, 40 * i, 3 * i)::INT AS published_on
FROM range(1, 21) t(i);
CREATE TABLE students AS SELECT i::INT AS id, resident(i) AS name,
  lower(replace(name, ' ', '.')) || '@example.com' AS email,
  pick(i, 'home', ['United States', 'United States', 'India', 'India', 'Brazil', 'Germany', 'Nigeria']) AS country,
  pick(i, 'via', ['organic search', 'organic search', 'paid ads', 'YouTube', 'referral']) AS acquisition_channel,
  pick(i, 'kind', ['individual', 'individual', 'individual', 'corporate']) AS account_type,
  day_from(i, 'signup', DATE '2024-01-01') AS signed_up_on
FROM range(1, 481) t(i);
CREATE TABLE enrollments AS SELECT * EXCLUDE (i, done, back), done AS completed_on, back AS refunded_on,
  CASE WHEN back IS NOT NULL THEN 'refunded' WHEN done IS NOT NULL THEN 'completed'
    WHEN r(i, 'start', 4) = 0 THEN 'not started' ELSE 'in progress' END AS status,
  CASE status WHEN 'completed' THEN 100 WHEN 'not started' THEN 0 ELSE 1 + r(i, 'far', 95) END AS progress_pct,
  if(done IS NOT NULL, 50 + r(i, 'exam', 51), NULL) AS exam_score
FROM (SELECT i, i::INT AS id, s.id AS student_id, c.id AS course_id,
  day_from(i, 'on', greatest(signed_up_on, published_on)) AS enrolled_on,
  pick(i, 'code', [NULL, NULL, NULL, NULL, 'WELCOME10', 'SAVE25', 'FLASH50']) AS coupon_code,
  (list_price * coalesce(right(coupon_code, 2)::INT, 0) / 100)::DECIMAL(9, 2) AS discount,
  (list_price - discount)::DECIMAL(9, 2) AS amount_paid,
  if(r(i, 'refund', 13) = 0, if_past(enrolled_on + r(i, 'when', 14)), NULL) AS back,
  if(back IS NULL AND r(i, 'finish', 10) < 5, if_past(enrolled_on + 5 + r(i, 'took', 90)), NULL) AS done
  FROM range(1, 3301) t(i) JOIN students s ON s.id = 1 + r(i, 'who', 455)
  JOIN courses c ON c.id = 1 + r(i, 'what', 20)
  QUALIFY row_number() OVER (PARTITION BY s.id, c.id ORDER BY i) = 1) ORDER BY i;
CREATE TABLE study_sessions AS SELECT i::INT AS id, e.id AS enrollment_id,
  enrolled_on + r(i, 'day', least(coalesce(completed_on, refunded_on, enrolled_on + 120), DATE '2026-06-14')
    - enrolled_on + 1) + to_minutes(360 + r(i, 'clock', 1000)) AS started_at, 5 + r(i, 'mins', 85) AS minutes,
  pick(i, 'on', ['desktop', 'desktop', 'mobile', 'mobile', 'tablet']) AS device
FROM range(1, 7001) t(i) JOIN enrollments e ON e.id = 1 + r(i, 'enr', 3300) WHERE status <> 'not started' ORDER BY i;
CREATE TABLE reviews AS SELECT row_number() OVER (ORDER BY e.id)::INT AS id, e.id AS enrollment_id,
  coalesce(completed_on, enrolled_on + 20) AS reviewed_on, pick(e.id, 'stars', [1, 2, 3, 4, 4, 4, 5, 5, 5, 5]) AS rating
FROM enrollments e WHERE status <> 'not started' AND r(e.id, 'review', 2) = 0 AND reviewed_on < DATE '2026-06-15';
