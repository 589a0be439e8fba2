martlet: 1
name: courses
description: Sales, learning and reviews on an online course platform, since January 2024.
source: data.duckdb
today: 2026-06-15

tables:
  instructors:
    description: The people who make the courses.
    synonyms: [teachers, authors, creators]
    key: id
    label: name
    columns:
      royalty_rate: {description: "The instructor's fraction of revenue.", synonyms: [revenue share], agg: average}
  courses:
    description: The catalog.
    synonyms: [classes]
    key: id
    label: title
    time: published_on
    columns:
      category:
        synonyms: [subject, topic]
        values: {programming: [coding], data science: [], design: [], marketing: [], business: []}
      level: {synonyms: [difficulty], values: [beginner, intermediate, advanced]}
      list_price: {synonyms: [price], unit: USD, agg: average}
      length_hours: {description: Hours of video., synonyms: [course length], agg: average}
      published_on: {verbs: [published, launched, released]}
  students:
    description: Everyone with an account, whether or not they have bought a course.
    synonyms: [learners, users, customers]
    key: id
    label: name
    time: signed_up_on
    columns:
      country: {values: {United States: [US, USA], India: [Indian], Brazil: [], Germany: [German], Nigeria: []}}
      acquisition_channel:
        synonyms: [channel, source]
        values: {organic search: [organic], paid ads: [ads], YouTube: [], referral: [referred]}
      account_type: {values: {individual: [B2C], corporate: [B2B]}}
      signed_up_on: {verbs: [signed up, registered, joined]}
  enrollments:
    description: One row for each course that a student bought. Refunded ones count as enrollments, but not as revenue.
    synonyms: [enrolments, purchases, orders]
    key: id
    time: enrolled_on
    columns:
      enrolled_on: {verbs: [enrolled, bought, purchased]}
      completed_on: {verbs: [completed, finished], date_of: {status: completed}, nullable: true}
      refunded_on: {verbs: [refunded], date_of: {status: refunded}, nullable: true}
      coupon_code: {synonyms: [coupon, promo code], values: [WELCOME10, SAVE25, FLASH50], null_label: no coupon}
      discount: {unit: USD, agg: sum}
      amount_paid: {description: The price after any discount., unit: USD, agg: sum}
      status: {values: {not started: [], in progress: [ongoing], completed: [finished], refunded: []}}
      progress_pct: {description: "How much of the course is done, from 0 to 100.", synonyms: [progress], agg: average}
      exam_score: {description: "The final exam, out of 100.", synonyms: [grade], agg: average}
  study_sessions:
    description: One row for each sitting of a student in a course.
    synonyms: [sessions]
    key: id
    time: started_at
    columns:
      started_at: {verbs: [studied, watched]}
      minutes: {agg: sum}
      device: {values: {desktop: [computer], mobile: [phone], tablet: []}}
  reviews:
    description: At most one review for each enrollment.
    key: id
    time: reviewed_on
    columns:
      rating: {description: From 1 to 5., synonyms: [stars], agg: average}

joins:
  - {from: courses.instructor_id, to: instructors.id}
  - {from: enrollments.student_id, to: students.id}
  - {from: enrollments.course_id, to: courses.id}
  - {from: study_sessions.enrollment_id, to: enrollments.id}
  - {from: reviews.enrollment_id, to: enrollments.id}

metrics:
  revenue: {synonyms: [sales, income, spend], table: enrollments, sql: sum(amount_paid), where: &kept status <> 'refunded', format: money}
  royalties:
    synonyms: [instructor payouts, instructor earnings]
    table: enrollments
    sql: sum(amount_paid * instructors.royalty_rate)
    where: *kept
    format: money
  enrollment_count: {table: enrollments, sql: count(*)}
  average_order_value: {synonyms: [aov], table: enrollments, sql: avg(amount_paid), where: *kept, format: money}
  paying_students: {synonyms: [buyers], table: enrollments, sql: count(DISTINCT student_id), where: *kept}
  revenue_per_student: {synonyms: [arpu], formula: revenue / paying_students, format: money}
  signups: {synonyms: [new students, registrations], table: students, sql: count(*)}
  completions: {table: enrollments, sql: count(*), where: status = 'completed', time: completed_on}
  completion_rate:
    description: The share of the period's enrollments, refunds aside, that have been completed.
    table: enrollments
    sql: avg(CASE WHEN status = 'completed' THEN 1.0 ELSE 0 END)
    where: *kept
    format: percent
  refunds: {table: enrollments, sql: count(*), where: status = 'refunded', time: refunded_on}
  refunded_amount: {table: enrollments, sql: sum(amount_paid), where: status = 'refunded', time: refunded_on, format: money}
  refund_rate: {table: enrollments, sql: avg(CASE WHEN status = 'refunded' THEN 1.0 ELSE 0 END), format: percent}
  average_days_to_complete: {synonyms: [time to complete], table: enrollments, sql: avg(completed_on - enrolled_on), time: completed_on}
  active_learners: {synonyms: [active students, active users], table: study_sessions, sql: count(DISTINCT enrollments.student_id)}
  study_hours: {synonyms: [watch time, learning hours], table: study_sessions, sql: sum(minutes) / 60.0}
  average_session_length: {description: In minutes., table: study_sessions, sql: avg(minutes)}
  average_rating: {table: reviews, sql: avg(rating)}

segments:
  discounted: {table: enrollments, where: coupon_code IS NOT NULL}
  full_price: {table: enrollments, where: coupon_code IS NULL}
  passed: {description: Scored 70 or more in the exam., table: enrollments, where: exam_score >= 70}
  negative_reviews: {synonyms: [bad reviews], table: reviews, where: rating <= 2}
