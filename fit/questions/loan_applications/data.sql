-- A lender's loan application export, one row for each application.
CREATE TABLE loan_applications AS
SELECT 'APP-' || (7001 + i) AS application_id, d AS application_date, person(i) AS applicant_name,
  pick(i, 'b', ['Downtown', 'Downtown', 'Lakeside', 'Westfield', 'Hillcrest']) AS branch,
  pick(i, 'o', ['J. Moreno', 'K. Tan', 'L. Brandt', 'M. Osei', 'P. Doyle']) AS loan_officer,
  pick(i, 'p', ['debt_consolidation', 'debt_consolidation', 'car', 'home_improvement', 'small_business', 'medical'])
  AS purpose, 1000 + 50 * r(i, 'a', 980) AS loan_amnt, pick(i, 't', [24, 36, 36, 60]) AS term_months,
  22000 + 100 * r(i, 'i', 1300) AS annual_inc, score AS credit_score, (5 + r(i, 'x', 450) / 10)::DECIMAL(4, 1) AS dti,
  pick(i, 'e', ['Employed', 'Employed', 'Employed', 'Self-employed', 'Retired']) AS employment_status,
  pick(i, 'h', ['RENT', 'RENT', 'MORTGAGE', 'MORTGAGE', 'OWN']) AS home_ownership,
  CASE WHEN d + lag > DATE '2026-06-14' OR i > 430 AND i % 3 = 0 THEN 'Pending'
    WHEN score + r(i, 's', 160) > 720 THEN 'Approved' ELSE 'Declined' END AS decision,
  if(decision = 'Pending', NULL, d + lag) AS decision_date,
  if(decision = 'Approved', 5 + (850 - score) / 25 + r(i, 'r', 100) / 100, NULL)::DECIMAL(4, 2) AS int_rate,
  if(decision = 'Declined', pick(i, 'w', ['Credit history', 'Credit history', 'Affordability', 'Missing documents']),
    NULL) AS decline_reason
FROM (SELECT i, DATE '2025-01-02' + (i * 528 // 460)::INTEGER AS d, 530 + r(i, 'c', 300) AS score,
  1 + r(i, 'l', 12) AS lag FROM range(460) t(i));
