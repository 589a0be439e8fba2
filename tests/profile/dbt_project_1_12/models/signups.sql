select signup_no, rider, signed_up_on, offer from {{ ref('raw_signups') }}
