select dock, counted_on, bikes from {{ ref('raw_counts') }}
