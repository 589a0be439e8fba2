# The saas example for MetricFlow, with those of its metrics that MetricFlow can express.
project_configuration:
  time_spines:
    - node_relation: {schema_name: main, alias: time_spine}
      primary_column: {name: date_day, time_granularity: day}
---
semantic_model:
  name: accounts
  node_relation: {schema_name: main, alias: accounts}
  defaults: {agg_time_dimension: signed_up_at}
  entities:
    - {name: account, type: primary, expr: id}
  dimensions:
    - {name: signed_up_at, type: time, type_params: {time_granularity: day}}
    - {name: country, type: categorical}
    - {name: channel, type: categorical}
    - {name: live, type: categorical, expr: deleted_at IS NULL}
  measures:
    - {name: signups, agg: sum, expr: "1"}
---
semantic_model:
  name: subscriptions
  node_relation: {schema_name: main, alias: subscriptions}
  defaults: {agg_time_dimension: valid_from}
  entities:
    - {name: subscription, type: primary, expr: id}
    - {name: account, type: foreign, expr: account_id}
  dimensions:
    - {name: valid_from, type: time, type_params: {time_granularity: day}}
    - {name: valid_to, type: time, type_params: {time_granularity: day}}
  measures:
    - {name: mrr_started, agg: sum, expr: mrr_cents}
    - {name: mrr_ended, agg: sum, expr: mrr_cents, agg_time_dimension: valid_to}
---
semantic_model:
  name: invoices
  node_relation: {schema_name: main, alias: invoices}
  defaults: {agg_time_dimension: issued_on}
  entities:
    - {name: invoice, type: primary, expr: id}
    - {name: account, type: foreign, expr: account_id}
  dimensions:
    - {name: issued_on, type: time, type_params: {time_granularity: day}}
    - {name: paid_on, type: time, type_params: {time_granularity: day}}
    - {name: currency, type: categorical}
    - {name: status, type: categorical}
  measures:
    - {name: billings, agg: sum, expr: amount_cents}
    - {name: payers, agg: count_distinct, expr: account_id, agg_time_dimension: paid_on}
---
semantic_model:
  name: events
  node_relation: {schema_name: main, alias: events}
  defaults: {agg_time_dimension: occurred_at}
  entities:
    - {name: event, type: primary, expr: id}
    - {name: account, type: foreign, expr: account_id}
  dimensions:
    - {name: occurred_at, type: time, type_params: {time_granularity: day}}
    - {name: platform, type: categorical}
  measures:
    - {name: active_users, agg: count_distinct, expr: user_id}
    - {name: editing_accounts, agg: count_distinct, expr: "CASE WHEN action = 'edit' THEN account_id END"}
---
semantic_model:
  name: tickets
  node_relation: {schema_name: main, alias: tickets}
  defaults: {agg_time_dimension: resolved_at}
  entities:
    - {name: ticket, type: primary, expr: id}
    - {name: account, type: foreign, expr: account_id}
  dimensions:
    - {name: resolved_at, type: time, type_params: {time_granularity: day}}
    - {name: priority, type: categorical}
  measures:
    - name: p95_resolution_time
      agg: percentile
      agg_params: {percentile: 0.95}
      expr: >-
        extract(day FROM resolved_at - opened_at) * 24 + extract(hour FROM resolved_at - opened_at)
        + extract(minute FROM resolved_at - opened_at) / CAST(60 AS DOUBLE PRECISION)
---
metric:
  name: signups
  type: simple
  type_params:
    measure: signups
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: active_users
  type: simple
  type_params:
    measure: active_users
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: p95_resolution_time
  type: simple
  type_params:
    measure: p95_resolution_time
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: billings
  type: simple
  type_params:
    measure: billings
  filter: "{{ Dimension('account__live') }} AND {{ Dimension('invoice__status') }} <> 'void'"
---
metric:
  name: billings_year_to_date
  type: cumulative
  type_params:
    measure: billings
    cumulative_type_params: {grain_to_date: year, period_agg: last}
  filter: "{{ Dimension('account__live') }} AND {{ Dimension('invoice__status') }} <> 'void'"
---
metric:
  name: signups_to_date
  type: cumulative
  type_params:
    measure: signups
    cumulative_type_params: {period_agg: last}
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: wau
  type: cumulative
  type_params:
    measure: active_users
    cumulative_type_params: {window: 7 days, period_agg: last}
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: mau
  type: cumulative
  type_params:
    measure: active_users
    cumulative_type_params: {window: 30 days, period_agg: last}
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: mrr_started
  type: cumulative
  type_params:
    measure: mrr_started
    cumulative_type_params: {period_agg: last}
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: mrr_ended
  type: cumulative
  type_params:
    measure: mrr_ended
    cumulative_type_params: {period_agg: last}
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: mrr
  type: derived
  type_params:
    expr: mrr_started - coalesce(mrr_ended, 0)
    metrics: [{name: mrr_started}, {name: mrr_ended}]
---
metric:
  name: signup_growth
  type: derived
  type_params:
    expr: (signups - earlier) / earlier
    metrics: [{name: signups}, {name: signups, alias: earlier, offset_window: 1 month}]
---
metric:
  name: signup_to_paid_rate
  type: conversion
  type_params:
    conversion_type_params: {entity: account, base_measure: signups, conversion_measure: payers, window: 30 days}
  filter: "{{ Dimension('account__live') }}"
---
metric:
  name: activation_rate
  type: conversion
  type_params:
    conversion_type_params:
      {entity: account, base_measure: signups, conversion_measure: editing_accounts, window: 14 days}
  filter: "{{ Dimension('account__live') }}"
