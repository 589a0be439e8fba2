-- MetricFlow needs a table of days.
CREATE TABLE time_spine AS SELECT day AS date_day FROM days_between(first_day(), last_day() + 1);
