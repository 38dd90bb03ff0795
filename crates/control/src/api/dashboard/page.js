// @ts-check
// What every panel needs: the control API, and a way to build elements in which text stays text.

/** @typedef {{grade: string, build: string, date: string, source: string, probe?: string}} Evidence */
/** @typedef {{id: string, says: string, grade: string, evidence: Evidence[]}} Grounds */

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** @param {string} tag @param {object} [properties] @param {...(Node | string)} children @returns {any} */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills `parent` anew only when `data` has changed, so that its text can be selected, and keeps the keyboard's place.
 * @param {HTMLElement} parent @param {unknown} data @param {() => Node[]} children @returns {void}
 */
export function redraw(parent, data, children) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(parent) === text) return;
  drawnFrom.set(parent, text);
  const focused = parent.querySelector(":focus")?.getAttribute("aria-label");
  parent.replaceChildren(...children());
  [...parent.querySelectorAll("button")].find((button) => button.getAttribute("aria-label") === focused)?.focus({ preventScroll: true });
}

/**
 * A time on the fake's clock, such as `1:05` or `2:00:30`.
 * @param {number} ms @returns {string}
 */
export function clockTime(ms) {
  const [hours, minutes, seconds] = [ms / 3_600_000, (ms / 60_000) % 60, (ms / 1000) % 60].map(Math.floor);
  const padded = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds)}`;
}

/** @param {string} method @param {string} path @param {object | string} [body] @returns {Promise<any>} */
export async function api(method, path, body) {
  const response = await fetch(path, { method, body: typeof body === "object" ? JSON.stringify(body) : body });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const NOTICE_MS = 8000;
let fading = 0;

/** @param {string} text @param {boolean} [failed] @returns {void} */
export function tell(text, failed = false) {
  Object.assign(byId("notice"), { textContent: text, className: failed ? "failed" : "" });
  clearTimeout(fading);
  fading = setTimeout(() => byId("notice").replaceChildren(), failed ? 3 * NOTICE_MS : NOTICE_MS);
}

/**
 * Makes an event handler that shows what the work says or throws, and then has the page refreshed.
 * @param {() => Promise<string>} work @returns {(event: Event) => Promise<void>}
 */
export const handler = (work) => async (event) => {
  event.preventDefault();
  await work().then(tell, (error) => tell(error.message, true));
  document.dispatchEvent(new Event("changed"));
};

/**
 * Text in which backticks mark code.
 * @param {string} text @returns {(Node | string)[]}
 */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

/** @param {Grounds} behaviour @returns {HTMLElement} */
export function grounds({ id, says, grade, evidence }) {
  const sources = evidence.map((piece) => element("small", {}, `${piece.grade} on ${piece.build}, ${piece.date}: ${piece.source}`));
  return element("p", {}, element("strong", { className: grade }, `${grade} `), ...prose(says), " ", element("code", { className: "id" }, id), ...sources);
}
