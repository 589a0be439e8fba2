CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE delivery_orders AS SELECT
  40000+i AS "order_id",
  DATE '2026-06-14'-r(i,'food',165) AS "order_date",
  (1+r(i,'foou',400)) AS "customer_id",
  pick(i,'foor',['Taco Loco','Sushi Go','Pasta Casa','Curry Leaf','Ramen Ya','Pizza Forno']) AS "restaurant_name",
  CASE WHEN "restaurant_name" LIKE 'P%' THEN 'Italian' WHEN "restaurant_name"='Taco Loco' THEN 'Mexican' WHEN "restaurant_name"='Curry Leaf' THEN 'Indian' ELSE 'Japanese' END AS "cuisine_type",
  ((800+r(i,'foov',6701))/100)::DECIMAL(12,2) AS "Order Value",
  pick(i,'foof',[0,1.99,3.49,4.99]) AS "Delivery Fee",
  (15+r(i,'foot',56)) AS "Time_taken(min)",
  (5+r(i,'fook',136))/10 AS "Distance_km",
  pick(i,'foog',[NULL,2,3,4,5,5]) AS "rating",
  pick(i,'foow',['Ali','Bea','Cruz','Dom','Eli']) AS "Driver"
FROM range(1800) t(i) ORDER BY i;
