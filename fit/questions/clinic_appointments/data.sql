-- A clinic's appointment export from its practice management system, one row for each appointment.
CREATE TABLE appointments AS
SELECT 'A' || (50001 + i) AS "Appt ID", DATE '2025-01-06' + (w // 5 * 7 + w % 5)::INTEGER AS "Appt Date",
  TIME '08:00' + to_minutes(15 * r(i, 't', 36)) AS "Appt Time", "Appt Date" - r(i, 'b', 35) AS "Booked On",
  'MRN' || (8000 + k) AS "MRN", person(k) AS "Patient Name", 2 + r(k, 'a', 86) AS "Patient Age",
  ['Dr. Amin', 'Dr. Baxter', 'Dr. Cho', 'Dr. Duarte', 'Dr. Ellis', 'Dr. Farrow'][p] AS "Provider",
  ['Family Medicine', 'Family Medicine', 'Cardiology', 'Dermatology', 'Orthopedics', 'Dermatology'][p] AS "Specialty",
  pick(i, 'v', ['Consultation', 'Follow-up', 'Follow-up', 'Procedure', 'Telehealth']) AS "Visit Type",
  pick(k, 'y', ['Medicare', 'Medicaid', 'Aetna', 'Cigna', 'Self Pay']) AS "Payer",
  pick(i, 'm', ['Y', 'Y', 'N']) AS "SMS Reminder",
  CASE WHEN r(i, 's', 100) < 10 THEN 'Cancelled' WHEN r(i, 's', 100) < if("SMS Reminder" = 'Y', 18, 28) THEN 'No Show'
    ELSE 'Completed' END AS "Appt Status",
  if("Appt Status" = 'Completed', r(i, 'w', 30 + 4 * p), NULL) AS "Wait Time (min)",
  if("Appt Status" = 'Completed', 10 + r(i, 'u', 40), NULL) AS "Duration (min)",
  if("Appt Status" = 'Completed', 60 + 5 * r(i, 'f', 60), 0)::DECIMAL(7, 2) AS "Charge"
FROM (SELECT i, i * 375 // 1400 AS w, r(i, 'k', 400) AS k, 1 + r(i, 'p', 6) AS p FROM range(1400) t(i));
