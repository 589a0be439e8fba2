// A mart of two market stalls, with 15 months of sales. "Today" is 10 April 2026.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { folder, martlet, write } from "../support/browser.mjs";

export const sales = Array.from({ length: 480 }, (_, at) => ({
  id: at + 1,
  stall_id: at % 4 === 3 ? 2 : 1,
  item: at % 4 === 3 ? "Northern Kipper" : `Jam ${String.fromCharCode(65 + (at % 25))}${"xyz"[at % 3]}`,
  channel: ["counter", "phone", "web"][at % 3],
  buyer_id: 1 + ((at * 7) % (5 + Math.floor(at / 8))),
  sold_on: new Date(Date.UTC(2025, 1, 1 + Math.floor(at * 0.9))).toISOString().slice(0, 10),
  amount: 5 + (at % 25) * 10 + (at % 7),
  status: at % 10 === 0 ? "void" : "paid",
  card: `4000-${at}`,
}));
export const revenueOf = (keep) =>
  sales
    .filter((sale) => sale.stall_id === 1 && sale.status === "paid" && keep(sale))
    .reduce((sum, sale) => sum + sale.amount, 0);
export const money = (amount) => amount.toLocaleString("en", { style: "currency", currency: "USD" });

mkdirSync(join(folder, "data"));
write("data/sales.csv", [Object.keys(sales[0]), ...sales.map(Object.values)]);
write("data/stalls.csv", ["id,name", "1,Harbour Jams", "2,North Fish"]);
write("mart.yaml", [
  `martlet: 1
name: market
description: What the stalls sold.
source: data
today: 2026-04-10
tables:
  stalls: {key: [id], label: name, tenant: id}
  sales:
    key: [id]
    time: sold_on
    tenant: stall_id
    columns:
      amount: {unit: USD}
      channel: {synonyms: [route]}
metrics:
  # Finance owns this one.
  revenue: {table: sales, sql: sum(amount), where: status = 'paid', format: money}
roles:
  owner: {}
  clerk: {approve: [sales.card]}`,
]);

export const token = (name, role, tenant, ...flags) =>
  martlet("token", "add", name, "--role", role, ...(tenant ? ["--tenant", tenant] : []), ...flags).trim();
