martlet: 1
name: charity
description: Fundraising, grant making and volunteering of a UK charity, since January 2024.
source: data.duckdb
today: 2026-06-15

tables:
  programmes:
    description: The areas of our work.
    synonyms: [programs, causes]
    key: id
    label: name
    columns:
      name: {values: [Food Banks, Youth Mentoring, Night Shelter, Elder Care, Debt Advice]}
      director: {description: Who runs the programme., synonyms: [lead]}
  campaigns:
    description: Fundraising appeals, each for one programme.
    synonyms: [appeals]
    key: id
    label: name
    time: launched_on
    columns:
      launched_on: {verbs: [launched, started]}
      target: {description: The amount that it aims to raise., synonyms: [goal], unit: GBP, agg: sum}
      cost: {description: What it cost to run., unit: GBP, agg: sum}
  supporters:
    description: People and organisations on our database, who may give, volunteer, or neither.
    synonyms: [contacts]
    key: id
    label: name
    time: joined_on
    columns:
      supporter_type: {synonyms: [donor type], values: {individual: [], company: [corporate, business], trust: [foundation]}}
      region: {values: {London: [], Scotland: [Scottish], Wales: [Welsh], Midlands: [], Yorkshire: []}}
      email_opt_in: {description: Has agreed to get emails., synonyms: [opted in, email consent]}
      joined_on: {verbs: [joined, signed up]}
  donations:
    description: One row for each gift. Failed and refunded ones do not count.
    synonyms: [gifts, contributions]
    key: id
    display: [id, donated_on, amount]
    time: donated_on
    filter: status = 'received'
    columns:
      donated_on: {verbs: [donated, gave]}
      amount: {unit: GBP, agg: sum}
      gift_type: {values: {one-off: [single, one-time], recurring: [regular]}}
      channel: {values: {online: [web], post: [mail], phone: [], event: [], street: [face to face]}}
      payment_method: {values: [card, direct debit, PayPal, cheque, bank transfer]}
      gift_aid: {description: Tax reclaimed on top of the amount., unit: GBP, agg: sum}
      status: {values: {received: [], failed: [bounced], refunded: []}}
      thanked_on: {description: When the thank-you was sent., verbs: [thanked], nullable: true}
  grants:
    description: Applications to us for funding, from partner organisations.
    synonyms: [grant applications, applications]
    key: id
    display: [id, partner, amount_requested, status]
    time: applied_on
    columns:
      partner: {synonyms: [grantee, applicant, recipient]}
      applied_on: {verbs: [applied, submitted]}
      decided_on: {verbs: [decided, approved, declined, awarded], nullable: true}
      status: {values: {pending: [undecided], approved: [awarded], declined: [rejected]}}
      amount_requested: {unit: GBP, agg: sum}
      amount_awarded: {unit: GBP, agg: sum}
      beneficiaries: {description: People whom the grant helps., agg: sum}
  shifts:
    description: One row for each volunteer shift on the rota.
    synonyms: [volunteer shifts]
    key: id
    time: shift_date
    columns:
      shift_date: {verbs: [volunteered]}
      hours: {agg: sum}
      role: {values: {driver: [driving], kitchen: [], admin: [], befriending: []}}
      status: {values: {worked: [attended], missed: [no-show]}}

joins:
  - {from: campaigns.programme_id, to: programmes.id}
  - {from: donations.supporter_id, to: supporters.id}
  - {from: donations.campaign_id, to: campaigns.id}
  - {from: grants.programme_id, to: programmes.id}
  - {from: shifts.supporter_id, to: supporters.id}
  - {from: shifts.programme_id, to: programmes.id}

metrics:
  amount_raised: {description: Without Gift Aid., synonyms: [raised, income, giving, revenue], table: donations, sql: sum(amount), format: money}
  donation_count: {table: donations, sql: count(*)}
  donors: {synonyms: [givers], table: donations, sql: count(DISTINCT supporter_id)}
  average_gift: {synonyms: [average donation], formula: amount_raised / donation_count, format: money}
  giving_per_donor: {formula: amount_raised / donors, format: money}
  average_days_to_thank: {table: donations, sql: avg(thanked_on - donated_on)}
  campaign_target: {table: campaigns, sql: sum(target), format: money}
  campaign_cost: {synonyms: [fundraising cost], table: campaigns, sql: sum(cost), format: money}
  percent_of_target: {synonyms: [progress to target], formula: amount_raised / campaign_target, format: percent}
  roi: {description: Pounds raised for each pound spent., synonyms: [return on investment], formula: amount_raised / campaign_cost}
  new_supporters: {table: supporters, sql: count(*)}
  grant_spend: {synonyms: [grant funding, funding awarded], table: grants, sql: sum(amount_awarded), time: decided_on, format: money}
  people_helped: {synonyms: [reach], table: grants, sql: sum(beneficiaries), time: decided_on}
  approval_rate:
    table: grants
    sql: avg(CASE WHEN status = 'approved' THEN 1.0 ELSE 0 END)
    where: status <> 'pending'
    time: decided_on
    format: percent
  average_days_to_decide: {synonyms: [decision time], table: grants, sql: avg(decided_on - applied_on), time: decided_on}
  volunteer_hours: {table: shifts, sql: sum(hours), where: status = 'worked'}
  volunteers: {synonyms: [active volunteers], table: shifts, sql: count(DISTINCT supporter_id), where: status = 'worked'}
  no_show_rate: {table: shifts, sql: avg(CASE WHEN status = 'missed' THEN 1.0 ELSE 0 END), format: percent}

segments:
  major_gifts: {synonyms: [major donations], table: donations, where: amount >= 1000}
  gift_aided: {table: donations, where: gift_aid > 0}
