select dock_no, dock_name, zone from {{ ref('raw_docks') }}
