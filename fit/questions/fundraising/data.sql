CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE gift_log AS SELECT
  pick(i,'funn',['Ada','Bill','Cleo','Drew','Esme','Fred','Gwen','Hal'])||' '||pick(i,'z',string_split('Nash,Orr,Pratt,Rowe,Shaw,Tate',',')) AS "Donor Name",
  DATE '2026-06-14'-r(i,'fund',800) AS "Gift Date",
  ((500+r(i,'funa',149501))/100)::DECIMAL(12,2) AS "Gift Amt",
  pick(i,'funp',['Annual Gala','Year End','Fun Run','Spring Mailer']) AS "Appeal",
  pick(i,'funf',['General','Scholarships','Building','Research']) AS "Fund",
  pick(i,'funm',['Check','Card','Bank Transfer']) AS "Pmt Method",
  pick(i,'funr',['Yes','No','No']) AS "Recurring?",
  pick("Donor Name",'funt',['Alumni','Parent','Staff','Friend']) AS "Donor Type",
  (if((0+r(i,'fune',6))=0,"Gift Amt",0))::DECIMAL(12,2) AS "Employer Match"
FROM range(1500) t(i) ORDER BY i;
