-- A staff survey export, one row for each response, with the questions as headings.
CREATE TABLE responses AS
SELECT (1 + i)::INTEGER AS "Respondent ID", TIMESTAMP '2026-05-04' + to_minutes(r(i, 't', 19 * 1440)) AS "Timestamp",
  pick(i, 'd', ['Engineering', 'Engineering', 'Sales', 'Support', 'Finance', 'Marketing', 'HR'])
    AS "Which department do you work in?",
  pick(i, 'l', ['Less than 1 year', '1-3 years', '1-3 years', '4-6 years', '7+ years'])
    AS "How long have you worked here?",
  pick(i, 'w', ['Remote', 'Hybrid', 'Hybrid', 'Office']) AS "Where do you usually work?",
  least(10, 2 + r(i, 's', 6) + r(i, 'u', 5)) AS "How satisfied are you with your job? (1-10)",
  pick(i, 'm', ['Strongly agree', 'Agree', 'Agree', 'Neutral', 'Disagree', 'Strongly disagree'])
    AS "My manager supports me", 32 + r(i, 'h', 24) AS "How many hours do you work per week?",
  pick(i, 'r', ['Yes', 'Yes', 'Yes', 'No']) AS "Would you recommend us as an employer?",
  pick(i, 'q', ['Yes', 'No', 'No', 'No', 'Maybe']) AS "Are you considering leaving?",
  pick(i, 'b', ['Flexible hours', 'Flexible hours', 'Health insurance', 'Pension', 'Training', NULL])
    AS "Which benefit matters most to you?"
FROM range(420) t(i) ORDER BY i;
