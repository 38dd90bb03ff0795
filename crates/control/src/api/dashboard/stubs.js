// @ts-check
// The stubs that stand, and the form that adds one.

import { api, byId, element, handler, redraw } from "./page.js";

/** @typedef {{id: number, service: ?string, method: ?string, path: string, status: ?number, body: ?string, merge: ?object,
 *             times: ?number, hits: number}} Stub */

const MAX_SHOWN_LENGTH = 160;
const fields = byId("stub").elements;

/** @param {Stub} stub @returns {HTMLElement} */
function row({ id, service, method, path, status, body, merge, times, hits }) {
  const onclick = handler(() => api("DELETE", `/stubs/${id}`).then(() => `removed the stub of ${path}`));
  const remove = element("button", { type: "button", onclick, ariaLabel: `remove stub ${id}` }, "remove");
  const used = `${service ?? ""} · used ${hits}${times ? ` of ${times}` : ""}`;
  const answer = [status, merge ? `patched with ${JSON.stringify(merge)}` : body].filter(Boolean).join(" ");
  const brief = answer.length > MAX_SHOWN_LENGTH ? `${answer.slice(0, MAX_SHOWN_LENGTH)}…` : answer;
  const line = element("div", { className: "bar" }, element("b", {}, `${method ?? ""} ${path}`), element("small", {}, used), remove);
  return element("li", {}, line, element("code", {}, brief));
}

/** @returns {Promise<void>} */
export async function refreshStubs() {
  /** @type {{stubs: Stub[]}} */
  const { stubs } = await api("GET", "/stubs");
  redraw(byId("stub-list"), stubs, () => stubs.map(row).reverse());
}

/**
 * Fills the form.
 * @param {{service: string, method: string, path: string, status: number}} call @param {string} text @returns {void}
 */
export function draftStub({ service, method, path, status }, text) {
  const values = { service, verb: method, path, mode: "body", text, status: status || "", times: "" };
  for (const [name, value] of Object.entries(values)) fields[name].value = value;
  byId("new-stub").open = true;
  fields.text.focus();
}

/**
 * The patch goes as it was typed, since parsing would round ids of 64 bits.
 * @returns {string}
 */
function typedStub() {
  const { service, verb, path, mode, text, status, times } = fields;
  const stub = { service: service.value || null, method: verb.value || null, path: path.value.trim(), status: status.valueAsNumber, times: times.valueAsNumber };
  if (mode.value === "body") return JSON.stringify({ ...stub, body: text.value });
  if (!text.value.trim()) return JSON.stringify(stub);
  try {
    JSON.parse(text.value);
  } catch (error) {
    throw new Error(`the patch is not JSON: ${error}`);
  }
  return `{"merge": ${text.value}, ${JSON.stringify(stub).slice(1)}`;
}

byId("stub").onsubmit = handler(async () => `added a stub for ${(await api("POST", "/stubs", typedStub())).path}`);
