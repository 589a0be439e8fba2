-- Exam results, one row for each student.
CREATE TABLE students AS
SELECT 'S' || (1001 + i) AS StudentID,
  pick(i, 's', ['Oakfield', 'Riverside', 'St Annes', 'Hillcrest', 'Kingsway']) AS school,
  pick(i, 'g', ['female', 'male']) AS gender,
  pick(i, 'p', ['high school', 'high school', 'some college', 'bachelor degree', 'master degree'])
    AS "parental level of education", pick(i, 'l', ['standard', 'standard', 'free/reduced']) AS lunch,
  pick(i, 't', ['none', 'none', 'completed']) AS "test preparation course", r(i, 'h', 200) / 10 AS StudyTimeWeekly,
  r(i, 'a', 21) AS absences, least(100, b + r(i, 'm', 30) + StudyTimeWeekly::INTEGER // 2) AS "math score",
  least(100, b + 5 + r(i, 'r', 26) + if(gender = 'female', 4, 0)) AS "reading score",
  least(100, b + 3 + r(i, 'w', 26) + if("test preparation course" = 'none', 0, 7)) AS "writing score"
FROM (SELECT i, 22 + r(i, 'b', 26) + r(i, 'c', 24) AS b FROM range(800) t(i)) ORDER BY i;
