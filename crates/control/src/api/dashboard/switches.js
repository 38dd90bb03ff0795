// Every switch, with its effect and evidence.

import { api, byId, element, grounds, handler } from "./page.js";

/** @typedef {{name: string, values: string[], default: string, effect: string, takes_parameters: boolean,
 *             group: string, kind: string, hides: string[], evidence: import("./page.js").Grounds[]}} Switch */

const FIRST = ["steam", "freeze", "sleep", "disk-full", "boot"];

/** @param {string} name @param {string} value @returns {Promise<string>} */
async function flip(name, value) {
  const switched = await api("PUT", `/switches/${name}`, { value });
  return [`${name} is ${switched.value}`, ...switched.conflicts].join("; ");
}

/** @param {Switch} item @returns {HTMLElement} */
function row({ name, values, effect, evidence, takes_parameters, group, kind, hides, default: normal }) {
  const button = (/** @type {string} */ value) =>
    element("button", { type: "button", value, ariaLabel: `${name} ${value}`, onclick: handler(() => flip(name, value)) }, value);
  const form = element("form", {}, element("b", {}, name), ...values.map(button));
  if (takes_parameters) {
    const input = element("input", { placeholder: "other, then Enter", ariaLabel: `another value for ${name}`, required: true });
    form.append(input);
    form.onsubmit = handler(() => flip(name, input.value));
  }
  const facts = [`Group: ${group}`, `Kind: ${kind}`, ...(hides.length ? [`Hides: ${hides.join(", ")}`] : [])];
  const details = element("details", {}, element("summary", {}, effect), element("p", {}, facts.join(" · ")), ...evidence.map(grounds));
  const made = element("li", { id: `switch-${name}` }, form, details);
  made.dataset.normal = normal;
  return made;
}

/** @returns {Promise<void>} */
export async function loadSwitches() {
  /** @type {Switch[]} */
  const switches = await api("GET", "/switches");
  const rank = (/** @type {Switch} */ { name }) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  byId("switch-list").replaceChildren(...switches.sort((a, b) => rank(a) - rank(b)).map(row));
}

/** @param {Record<string, string>} current @returns {void} */
export function showSwitches(current) {
  for (const [name, value] of Object.entries(current)) {
    const item = byId(`switch-${name}`);
    if (!item) continue;
    item.classList.toggle("flipped", value !== item.dataset.normal);
    for (const button of item.querySelectorAll("button")) button.ariaPressed = String(button.value === value);
  }
}

byId("find").oninput = () => {
  const wanted = byId("find").value.toLowerCase();
  for (const item of byId("switch-list").children) item.hidden = !item.textContent.toLowerCase().includes(wanted);
};
