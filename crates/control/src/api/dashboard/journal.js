// The live journal, with the evidence behind each answer.

import { api, byId, element, grounds } from "./page.js";

/** @typedef {{seq: number, service: string, method: string, path: string, query: string, status: number,
 *             at_ms: number, behaviours: string[]}} Call */

const MAX_ROWS = 200;
const MAX_KEPT = 5000;

/** Oldest first. @type {Call[]} */
export let calls = [];
let shownUpTo = 0;
/** @type {Map<string, import("./page.js").Grounds>} */
let ledger = new Map();

/** @param {Call} call @returns {boolean} */
export const failed = ({ status }) => status === 0 || status >= 400;

/** @param {Call} call @returns {HTMLElement} */
function row(call) {
  const behaviours = call.behaviours.flatMap((id) => ledger.get(id) ?? []);
  const status = element("b", { className: failed(call) ? "failed" : "" }, String(call.status || "no answer"));
  const guess = element("span", { className: "guess" }, behaviours.some(({ grade }) => grade === "guess") ? " (guess)" : "");
  const summary = element("summary", {}, status, ` ${call.service} ${call.method} ${call.path}${call.query && `?${call.query}`}`, guess);
  const details = element("details", {}, summary);
  details.addEventListener("toggle", () => details.append(...behaviours.map(grounds)), { once: true });
  return element("li", {}, details);
}

/** @returns {Promise<void>} */
export async function loadLedger() {
  /** @type {import("./page.js").Grounds[]} */
  const behaviours = await api("GET", "/behaviours");
  ledger = new Map(behaviours.map((behaviour) => [behaviour.id, behaviour]));
}

/** @returns {Promise<void>} */
export async function refreshJournal() {
  /** @type {{calls: Call[], dropped: number}} */
  const fresh = await api("GET", `/calls?after=${calls.at(-1)?.seq ?? 0}`);
  calls = calls.concat(fresh.calls).slice(-MAX_KEPT);
  byId("dropped").textContent = fresh.dropped ? `${fresh.dropped} older calls dropped` : "newest first";
  if (byId("hold").checked) return;
  const list = byId("calls");
  list.prepend(...calls.slice(-MAX_ROWS).filter(({ seq }) => seq > shownUpTo).map(row).reverse());
  shownUpTo = calls.at(-1)?.seq ?? 0;
  while (list.children.length > MAX_ROWS) list.lastChild.remove();
}
