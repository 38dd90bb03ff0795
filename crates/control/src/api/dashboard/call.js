// @ts-check
// One row of the journal, which opens to the request, the answer and the evidence.

import { api, clockTime, element, grounds } from "./page.js";
import { draftStub } from "./stubs.js";

/** @typedef {{body: string, size: number, cut: boolean}} Body */
/** @typedef {{seq: number, service: string, method: string, path: string, query: string, status: number, at_ms: number,
 *             took_ms: number, behaviours: string[], request: Body & {headers: Record<string, string>}, response: Body,
 *             refused: boolean, stubbed: boolean, key: ?string}} Call */

/** Indenting deeper JSON would take the square of its length. */
const MAX_INDENT = 12;

/** @type {Map<string, import("./page.js").Grounds>} */
let ledger = new Map();

/** @returns {Promise<void>} */
export async function loadLedger() {
  /** @type {import("./page.js").Grounds[]} */
  const behaviours = await api("GET", "/behaviours");
  ledger = new Map(behaviours.map((behaviour) => [behaviour.id, behaviour]));
}

/** @param {Call} call @returns {boolean} */
export const failed = ({ status, refused }) => status === 0 || refused;

/** @param {Call} call @returns {string} */
export const target = ({ method, path, query }) => `${method} ${path}${query && `?${query}`}`;

/** @param {string} text @returns {any} `undefined` if it is not JSON. */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Works on the text, since parsing would round ids of 64 bits.
 * @param {string} text @returns {string}
 */
function indented(text) {
  if (parsed(text) === undefined) return text;
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, MAX_INDENT))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") depth += 1;
    if (token === "}" || token === "]") depth -= 1;
    if (["{", "[", ","].includes(token)) return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token.trim();
  });
}

/** @param {string} title @param {Body} part @param {...HTMLElement} above @returns {HTMLElement} */
function side(title, { body, size, cut }, ...above) {
  const note = cut ? "cut" : size ? `${size} bytes` : "no body";
  const text = body ? [element("pre", { tabIndex: 0 }, indented(body))] : [];
  return element("div", {}, element("h3", {}, `${title} `, element("small", {}, note)), ...above, ...text);
}

/** @param {Call} call @param {import("./page.js").Grounds[]} behaviours @returns {HTMLElement[]} */
function contents(call, behaviours) {
  const headers = Object.entries(call.request.headers).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  const answer = side("Answer", call.response);
  if (call.path.startsWith("/") && call.service !== "host") {
    const onclick = () => draftStub(call, call.response.cut ? "" : indented(call.response.body));
    answer.append(element("button", { type: "button", onclick }, "Stub this answer"));
  }
  const none = call.stubbed ? "A stub made this answer, so nothing says that the real service would give it." : "None is cited.";
  return [
    element("div", { className: "exchange" }, side("Request", call.request, element("dl", {}, ...headers)), answer),
    element("h3", {}, "Evidence"),
    ...(behaviours.length ? behaviours.map(grounds) : [element("p", {}, none)]),
  ];
}

/** @param {Call} call @returns {HTMLElement} */
export function row(call) {
  const behaviours = call.behaviours.flatMap((id) => ledger.get(id) ?? []);
  const tags = [
    call.status === 0 && ["refused", "no answer"],
    call.refused && call.status < 400 && ["refused", "refused"],
    call.key && call.key !== "right" && ["refused", `${call.key} key`],
    call.stubbed && ["stubbed", "stubbed"],
    behaviours.some(({ grade }) => grade === "guess") && ["guess", "guess"],
  ].flatMap((tag) => (tag ? [" ", element("span", { className: `tag ${tag[0]}` }, tag[1])] : []));
  const cause = call.refused && parsed(call.response.body)?.error;
  const what = element("span", {}, target(call), ...tags, typeof cause === "string" ? element("small", { className: "cause" }, cause) : "");
  const when = element("small", { title: `Call ${call.seq}, on the fake's clock` }, `${call.took_ms ? `${call.took_ms} ms · ` : ""}${clockTime(call.at_ms)}`);
  const summary = element("summary", {}, element("b", {}, String(call.status || "---")), " ", element("small", {}, call.service), " ", what, " ", when);
  const details = element("details", {}, summary);
  details.addEventListener("toggle", () => details.append(...contents(call, behaviours)), { once: true });
  return element("li", { className: failed(call) ? "refused" : call.stubbed ? "stubbed" : "" }, details);
}
