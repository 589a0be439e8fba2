# Each is one question, as a form and for MetricFlow, whose period is `start` to `end`, both included.
- form: signups by channel during 2025-01-01..2025-12-31
  request: {metric: signups, by: [account__channel], start: 2025-01-01, end: 2025-12-31}
- form: signup_growth by month during 2025-01-01..2025-12-31
  request: {metric: signup_growth, by: [metric_time__month], start: 2025-01-01, end: 2025-12-31}
- form: signups_to_date by month during 2025-01-01..2025-12-31
  request: {metric: signups_to_date, by: [metric_time__month], start: 2025-01-01, end: 2025-12-31}
- form: billings by quarter, invoices.currency during 2025-01-01..2025-12-31
  request: {metric: billings, by: [metric_time__quarter, invoice__currency], start: 2025-01-01, end: 2025-12-31}
- form: billings_year_to_date by month, invoices.currency during 2025-07-01..2026-03-31
  request: {metric: billings_year_to_date, by: [metric_time__month, invoice__currency], start: 2025-07-01, end: 2026-03-31}
- form: mrr by month during 2025-01-01..2026-05-31
  request: {metric: mrr, by: [metric_time__month], start: 2025-01-01, end: 2026-05-31}
- form: mrr by quarter, country during 2025-07-01..2026-03-31
  request: {metric: mrr, by: [metric_time__quarter, account__country], start: 2025-07-01, end: 2026-03-31}
- form: active_users by month, platform during 2025-01-01..2025-12-31
  request: {metric: active_users, by: [metric_time__month, event__platform], start: 2025-01-01, end: 2025-12-31}
- form: wau by day during 2026-03-01..2026-03-31
  request: {metric: wau, by: [metric_time__day], start: 2026-03-01, end: 2026-03-31}
- form: wau by week during 2026-01-05..2026-03-29
  request: {metric: wau, by: [metric_time__week], start: 2026-01-05, end: 2026-03-29}
- form: mau by month, channel during 2025-10-01..2026-03-31
  request: {metric: mau, by: [metric_time__month, account__channel], start: 2025-10-01, end: 2026-03-31}
- form: signup_to_paid_rate by month during 2025-01-01..2025-12-31
  request: {metric: signup_to_paid_rate, by: [metric_time__month], start: 2025-01-01, end: 2025-12-31}
- form: signup_to_paid_rate by channel during 2025-01-01..2025-12-31
  request: {metric: signup_to_paid_rate, by: [account__channel], start: 2025-01-01, end: 2025-12-31}
- form: activation_rate by quarter during 2025-01-01..2025-12-31
  request: {metric: activation_rate, by: [metric_time__quarter], start: 2025-01-01, end: 2025-12-31}
- form: p95_resolution_time by priority during 2025-01-01..2025-12-31
  request: {metric: p95_resolution_time, by: [ticket__priority], start: 2025-01-01, end: 2025-12-31}
