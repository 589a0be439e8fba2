- id: paid
  question: How many sales were paid?
  tags: ["difficulty:easy"]
  expect: {sql: "SELECT count(*) FROM sales WHERE state = 'paid'"}
- id: growers
  question: How many growers has my yard?
  role: clerk
  tenant: 1
  tags: [easy]
  expect: {sql: SELECT count(*) FROM growers WHERE yard = 1}
- id: best
  question: Which three plants brought in the most?
  tags: [hard]
  expect:
    sql: SELECT p.name, sum(amount) FROM lines JOIN stock_plants p ON p.id = plant_id GROUP BY 1 ORDER BY 2 DESC LIMIT 3
- {id: written, question: "What is to be done daily?", expect: {rows: [[Water daily]], match: contains}}
- {id: when, question: "What did we sell?", expect: {clarify: [time_window]}}
- {id: why, question: "Why do ferns sell?", expect: {refuse: [unsupported]}}
- {id: denied, question: "Show the notes.", role: clerk, tenant: 1, expect: {refuse: [access_denied]}}
- {id: empty, question: "Which sales are lost?", expect: {sql: "SELECT id FROM sales WHERE state = 'lost'"}}
- {id: tied, question: "Who is in the last yard?", expect: {sql: SELECT name FROM growers ORDER BY yard DESC LIMIT 1}}
- id: tied inside
  question: What did the grower of the last yard sell?
  expect: {sql: SELECT sum(total) FROM sales WHERE grower_id = (SELECT id FROM growers ORDER BY yard DESC LIMIT 1)}
- {id: broken, question: "How many?", expect: {sql: SELECT count(*) FROM nowhere}}
- {id: stranger, question: "How many?", role: nobody, expect: {sql: SELECT count(*) FROM sales}}
