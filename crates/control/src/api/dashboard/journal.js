// @ts-check
// The live journal and its filter.

import { failed, row, target } from "./call.js";
import { api, byId, handler } from "./page.js";

/** @typedef {import("./call.js").Call} Call */

const MAX_ROWS = 200;

/**
 * As many as the journal holds, oldest first.
 * @type {Call[]}
 */
export let calls = [];
let dropped = 0;
/** The newest call that the list has considered. */
let shownUpTo = 0;
const list = byId("calls");

/** @type {Record<string, (call: Call) => boolean>} */
const OUTCOMES = { "": () => true, answered: (call) => !failed(call), refused: failed, stubbed: (call) => call.stubbed };

/** @param {Call} call @returns {string} */
function searchable(call) {
  const { status, service, request, response } = call;
  return [status, service, target(call), ...Object.entries(request.headers).flat(), request.body, response.body].join(" ").toLowerCase();
}

/**
 * Whether each call passes the present filter, so that a refresh searches only new ones.
 * @type {WeakMap<Call, boolean>}
 */
let verdicts = new WeakMap();

/** @returns {Call[]} */
function wanted() {
  /** @type {string[]} */
  const words = byId("filter-text").value.toLowerCase().split(" ").filter(Boolean);
  const [service, outcome] = [byId("filter-service").value, OUTCOMES[byId("filter-outcome").value]];
  const passes = (/** @type {Call} */ call) =>
    (!service || call.service === service) && outcome(call) && words.every((word) => searchable(call).includes(word));
  return calls.filter((call) => (verdicts.has(call) ? verdicts : verdicts.set(call, passes(call))).get(call));
}

/**
 * An open row holds the list still, or it would slide away while it is read.
 * @param {boolean} [anew] @returns {void}
 */
function show(anew = false) {
  if (anew) {
    list.replaceChildren();
    shownUpTo = 0;
  }
  const matching = wanted();
  const fresh = matching.filter(({ seq }) => seq > shownUpTo);
  const share = matching.length < calls.length ? `${matching.length} of ` : "";
  const notes = [`${share}${calls.length} calls`, matching.length > MAX_ROWS && `the newest ${MAX_ROWS} are shown`, dropped && `${dropped} older ones were dropped`];
  byId("count").textContent = notes.filter(Boolean).join("; ");
  const isHeld = !anew && (byId("hold").checked || list.querySelector("[open]"));
  Object.assign(byId("newer"), { hidden: !isHeld || !fresh.length, textContent: `Show ${fresh.length} newer` });
  if (isHeld) return;
  list.prepend(...fresh.slice(-MAX_ROWS).map(row).reverse());
  shownUpTo = calls.at(-1)?.seq ?? 0;
  while (list.children.length > Math.min(MAX_ROWS, matching.length)) list.lastChild.remove();
}

/** @returns {Promise<void>} */
export async function refreshJournal() {
  /** @type {{calls: Call[], dropped: number, first_seq: number}} */
  const fresh = await api("GET", `/calls?after=${calls.at(-1)?.seq ?? 0}`);
  const kept = calls.filter(({ seq }) => seq >= fresh.first_seq);
  const wasCleared = kept.length < calls.length && !fresh.dropped;
  calls = kept.concat(fresh.calls);
  dropped = fresh.dropped;
  show(wasCleared);
}

byId("filter").oninput = () => {
  verdicts = new WeakMap();
  show(true);
};
byId("newer").onclick = () => show(true);
byId("clear").onclick = handler(() => api("DELETE", "/calls").then(() => "the journal is empty"));
