// @ts-check
// Every switch, in its group and with its effect and evidence. The active ones are listed on top too.

import { api, byId, element, grounds, handler, prose, redraw } from "./page.js";

/** @typedef {{name: string, values: string[], default: string, current: string, effect: string, takes_parameters: boolean,
 *             holds_rules: boolean, services: Record<string, string>, group: string, kind: string, hides: string[],
 *             evidence: import("./page.js").Grounds[]}} Switch */

const MOST_USED = ["steam", "freeze", "sleep", "disk-full", "boot"];

/** @param {string} name @param {string} value @param {string} [part] @returns {Promise<string>} */
async function flip(name, value, part = "") {
  const switched = await api("PUT", `/switches/${name}${part}`, { value });
  return [`${name} is ${switched.value}`, ...switched.conflicts].join("; ");
}

/** @param {string} label @param {string} text @param {() => Promise<string>} work @returns {HTMLButtonElement} */
const button = (label, text, work) => element("button", { type: "button", value: text, ariaLabel: label, onclick: handler(work) }, text);

/** @param {Switch} item @returns {HTMLElement} */
function row({ name, values, effect, evidence, takes_parameters, kind, hides }) {
  const form = element("form", {}, element("b", {}, name), ...values.map((value) => button(`${name} ${value}`, value, () => flip(name, value))));
  if (takes_parameters) {
    const input = element("input", { placeholder: "other ⏎", ariaLabel: `another value for ${name}`, required: true });
    form.append(input);
    form.onsubmit = handler(() => flip(name, input.value));
  }
  const facts = [`Kind: ${kind}`, ...(hides.length ? [`Hides: ${hides.join(", ")}`] : [])];
  const details = element("details", {}, element("summary", {}, ...prose(effect)), element("p", {}, facts.join(" · ")), ...evidence.map(grounds));
  const made = element("li", {}, form, details);
  made.dataset.name = name;
  return made;
}

/** @param {string} title @param {Switch[]} members @returns {HTMLDetailsElement} */
function group(title, members) {
  const names = element("small", {}, members.map(({ name }) => name).join(", "));
  return element("details", { className: "group" }, element("summary", {}, element("b", {}, title), " ", names), element("ul", {}, ...members.map(row)));
}

/** @param {Switch} item @returns {HTMLElement} */
function activeRow({ name, current, services, holds_rules, default: normal }) {
  const flipped = Object.entries(services).filter(([, value]) => value !== normal);
  const isEverywhere = Object.values(services).every((value) => value === current);
  const rules = holds_rules ? current.split("; ") : [current];
  const line = (/** @type {(Node | string)[]} */ ...parts) => element("div", { className: "bar" }, ...parts);
  const end = button(`end ${name}`, "end", () => flip(name, normal));
  if (isEverywhere && rules.length === 1) return element("li", {}, line(element("b", {}, name), element("code", {}, current), end));
  // A new list would go to every service, so single rules can be removed only where all have the same.
  const without = (/** @type {number} */ index) => rules.filter((_, other) => other !== index).join("; ");
  const lines = isEverywhere
    ? rules.map((rule, index) => line(element("code", {}, rule), button(`remove ${name} ${rule}`, "remove", () => flip(name, without(index), "/rules"))))
    : flipped.map(([service, value]) => line(element("code", {}, value), element("small", {}, service)));
  return element("li", {}, line(element("b", {}, name), end), ...lines);
}

const groups = byId("switch-groups");
let shownFor = "";

/**
 * Asks for them only when one has changed.
 * @param {unknown} changes @returns {Promise<void>}
 */
export async function refreshSwitches(changes) {
  if (shownFor === JSON.stringify(changes)) return;
  /** @type {Switch[]} */
  const switches = await api("GET", "/switches");
  shownFor = JSON.stringify(changes);
  if (!groups.children.length) {
    const names = [...new Set(switches.map((item) => item.group))].sort();
    const mostUsed = group("most used", MOST_USED.flatMap((name) => switches.filter((item) => item.name === name)));
    groups.append(mostUsed, ...names.map((name) => group(name, switches.filter((item) => item.group === name))));
  }
  for (const { name, current, default: normal } of switches) {
    for (const item of groups.querySelectorAll(`[data-name="${name}"]`)) {
      item.classList.toggle("flipped", current !== normal);
      for (const choice of item.querySelectorAll("button")) choice.setAttribute("aria-pressed", choice.value === current);
    }
  }
  const active = switches.filter((item) => item.current !== item.default);
  redraw(byId("active"), active, () => active.map(activeRow));
}

byId("find").oninput = () => {
  const wanted = byId("find").value.trim().toLowerCase();
  for (const item of groups.querySelectorAll("li")) item.hidden = !`${item.dataset.name} ${item.querySelector("summary").textContent}`.toLowerCase().includes(wanted);
  for (const each of groups.children) {
    each.hidden = Boolean(wanted) && (each === groups.firstChild || !each.querySelector("li:not([hidden])"));
    each.open = Boolean(wanted);
  }
};
