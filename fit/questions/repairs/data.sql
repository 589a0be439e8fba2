-- A made-up field-service repair company: depots, technicians, customers, jobs, parts, their use and invoices.

CREATE TABLE depots AS SELECT i::INT AS id, ['Leeds', 'Manchester', 'Bristol', 'Reading', 'Derby'][i] AS name,
  ['North', 'North', 'South', 'South', 'Midlands'][i] AS region FROM range(1, 6) t(i);
CREATE TABLE technicians AS SELECT i::INT AS id, resident(480 + i) AS name, 1 + (i % 5)::INT AS depot_id,
  pick(i, 'grade', ['apprentice', 'qualified', 'qualified', 'senior']) AS grade, r(i, 'gas', 3) > 0 AS gas_certified,
  DATE '2024-01-01' + if(i > 12, 40 * i, i)::INT AS hired_on FROM range(1, 19) t(i);
CREATE TABLE customers AS SELECT i::INT AS id,
  if(i % 5 = 0, split_part(resident(i), ' ', 2) || [' Lettings', ' Catering', ' Dental'][1 + i % 3], resident(i)) AS name,
  if(i % 5 = 0, 'commercial', 'residential') AS customer_type, '07700 900' || (100 + i) AS phone,
  pick(i, 'plan', ['none', 'none', 'basic', 'premium']) AS service_plan FROM range(1, 321) t(i);
CREATE TABLE jobs AS SELECT * EXCLUDE (done), done AS completed_on,
  CASE WHEN done IS NOT NULL THEN 'completed' WHEN r(id, 'off', 15) = 0 THEN 'cancelled'
    ELSE pick(id, 'wait', ['scheduled', 'scheduled', 'awaiting parts']) END AS status,
  if(done IS NOT NULL, (2 + r(id, 'hours', 22)) / 4, NULL) AS labour_hours,
  if(done IS NOT NULL, 5 + r(id, 'drive', 70), NULL) AS travel_minutes,
  if(done IS NOT NULL, r(id, 'first', 5) > 0, NULL) AS fixed_first_time,
  if(done IS NOT NULL, pick(id, 'csat', [NULL, NULL, 1, 2, 3, 4, 4, 5, 5, 5]), NULL) AS rating
FROM (SELECT i::INT AS id, 1 + r(i, 'for', 120 + r(i, 'often', 195)) AS customer_id, e.id AS technician_id,
  pick(i, 'type', ['repair', 'repair', 'repair', 'maintenance', 'installation', 'inspection']) AS job_type,
  pick(i, 'kit', ['boiler', 'boiler', 'washing machine', 'dishwasher', 'fridge', 'oven', 'heat pump']) AS appliance,
  pick(i, 'make', ['Bosch', 'Bosch', 'Samsung', 'LG', 'Miele', 'Hotpoint']) AS brand,
  pick(i, 'rush', ['emergency', 'high', 'normal', 'normal', 'low']) AS priority, r(i, 'cover', 7) = 0 AS under_warranty,
  CASE priority WHEN 'emergency' THEN 1 WHEN 'high' THEN 3 ELSE 10 END AS sla_days,
  day_from(i, 'call', hired_on) AS reported_on,
  if(r(i, 'off', 15) > 0 AND (r(i, 'stuck', 9) > 0 OR reported_on < DATE '2026-04-01'),
    if_past(reported_on + r(i, 'took', sla_days + 2 + r(i, 'slip', 2))), NULL) AS done
  FROM range(1, 4001) t(i) JOIN technicians e ON e.id = 1 + r(i, 'tech', 18)) ORDER BY id;
CREATE TABLE parts AS SELECT i::INT AS id,
  ['Thermostat', 'Control board', 'Drain pump', 'Door seal', 'Heating element', 'Compressor', 'Fan motor',
   'Pressure valve', 'Igniter', 'Drive belt', 'Inlet hose', 'Flow sensor'][i] AS name,
  ['Partsco', 'Northline', 'Vexa'][1 + i % 3] AS supplier,
  [24, 115, 38, 17, 42, 190, 66, 29, 21, 12, 8, 33][i] AS unit_cost, r(i, 'stock', 70) AS in_stock,
  pick(i, 'min', [15, 20, 30]) AS reorder_level FROM range(1, 13) t(i);
CREATE TABLE job_parts AS SELECT i::INT AS id, j.id AS job_id, p.id AS part_id,
  pick(i, 'qty', [1, 1, 1, 2, 3]) AS quantity, quantity * unit_cost AS cost
FROM range(1, 3801) t(i) JOIN jobs j ON j.id = 1 + r(i, 'job', 4000) JOIN parts p ON p.id = 1 + r(i, 'part', 12)
WHERE status = 'completed' ORDER BY i;
CREATE TABLE invoices AS SELECT 10000 + j.id AS id, j.id AS job_id, completed_on AS issued_on,
  (45 + r(j.id, 'fee', 30) + 60 * labour_hours
    + 1.35 * (SELECT coalesce(sum(cost), 0) FROM job_parts WHERE job_id = j.id))::DECIMAL(9, 2) AS amount,
  if(r(j.id, 'bad', 40) > 0, if_past(issued_on + r(j.id, 'pay', 45)), NULL) AS paid_on,
  CASE WHEN paid_on IS NOT NULL THEN 'paid' WHEN issued_on < DATE '2025-09-01' THEN 'written off'
    ELSE 'unpaid' END AS status
FROM jobs j WHERE j.status = 'completed' AND NOT under_warranty ORDER BY j.id;
