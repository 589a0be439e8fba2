martlet: 1
name: stock
source: data.sql
today: 2026-02-15
tables:
  stock_list:
    synonyms: [item]
    key: [sku]
    label: sku
    columns:
      category: {values: [Gloves, Hammers, Nails]}
      qty_on_hand: {agg: sum}
      reorder_level: {agg: average}
      status: {values: [Closed Scrapped, Closed Sold, Listed, Reserved]}
      picking_minutes: {agg: average}
