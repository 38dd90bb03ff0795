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

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function api(method, path, body) {
  const response = await fetch(path, { method, body: body && JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {string} text @param {boolean} [failed] @returns {void} */
export function tell(text, failed = false) {
  Object.assign(byId("notice"), { textContent: text, className: failed ? "failed" : "" });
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

/** @param {Grounds} behaviour @returns {HTMLElement} */
export function grounds({ id, says, grade, evidence }) {
  const sources = evidence.map((piece) => element("small", {}, `${piece.grade} on ${piece.build}, ${piece.date}: ${piece.source}`));
  return element("p", {}, element("strong", { className: grade }, `${grade} `), element("code", {}, id), ` ${says}`, ...sources);
}
