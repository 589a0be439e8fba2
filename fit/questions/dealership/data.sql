CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE car_sales AS SELECT
  DATE '2026-06-14'-r(i,'dead',530) AS "Sale Date",
  pick(i,'deao',['Corolla','Camry','Civic','Accord','Focus','Ranger','Golf']) AS "Model",
  CASE WHEN "Model" IN ('Corolla','Camry') THEN 'Toyota' WHEN "Model" IN ('Civic','Accord') THEN 'Honda' WHEN "Model"='Golf' THEN 'Volkswagen' ELSE 'Ford' END AS "Make",
  pick(i,'deas',['Amy Cole','Bo Tran','Carl Diaz','Dina Roy','Ed Marsh']) AS "Salesperson",
  pick(i,'dear',['North','South','East','West']) AS "Dealer_Region",
  pick(i,'deak',['Black','White','Red','Silver']) AS "Color",
  pick(i,'deat',['Automatic','Automatic','Manual']) AS "Transmission",
  (14000+r(i,'deap',38001)) AS "Price ($)",
  ("Price ($)"*(2+r(i,'deac',5))/100)::DECIMAL(12,2) AS "Comm. Earned",
  pick(i,'deaf',['Y','N']) AS "Financed"
FROM range(1300) t(i) ORDER BY i;
