// Requests and faults over time.

import { byId } from "./page.js";
import { failed } from "./journal.js";

/** @typedef {{at_ms: number, service: string, name: string, value: string, fault: boolean}} Flip */
/** @typedef {{name: string, value: string, from: number, to: number}} Span */

const WINDOW_MS = 120_000;
const SERVICES = ["server", "steam", "client", "host"];
const LANE = 18;
const LABELS = 110;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] @returns {SVGElement} */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** @param {Flip[]} flips @param {number} now @returns {Span[]} */
function spansOf(flips, now) {
  /** @type {Map<string, Span>} */
  const open = new Map();
  const spans = [];
  for (const { at_ms, service, name, value, fault } of flips) {
    const key = `${service} ${name}`;
    Object.assign(open.get(key) ?? {}, { to: at_ms });
    open.delete(key);
    if (!fault) continue;
    const span = { name, value, from: at_ms, to: now };
    open.set(key, span);
    spans.push(span);
  }
  return spans.filter(({ to }) => to >= now - WINDOW_MS);
}

/** @param {import("./journal.js").Call[]} calls @param {{now_ms: number, flips: Flip[]}} history @returns {void} */
export function showTimeline(calls, { now_ms, flips }) {
  const plot = byId("plot");
  const width = plot.clientWidth - LABELS;
  const x = (/** @type {number} */ at) => LABELS + Math.round(Math.max(0, 1 - (now_ms - at) / WINDOW_MS) * (width - 3));
  const spans = spansOf(flips, now_ms);
  const faults = [...new Set(spans.map(({ name }) => name))];
  const bar = (/** @type {string} */ kind, /** @type {number} */ lane, /** @type {number} */ left, /** @type {number} */ length) =>
    shape("rect", { class: kind, x: left, y: lane * LANE + 1, width: length, height: LANE - 3 });

  const shapes = [...SERVICES, ...faults].flatMap((name, lane) => [bar("lane", lane, LABELS, width), shape("text", { y: lane * LANE + 13 }, name)]);
  for (const { name, value, from, to } of spans) {
    const span = bar("span", SERVICES.length + faults.indexOf(name), x(from), x(to) - x(from) + 2);
    span.append(shape("title", {}, `${name} ${value}`));
    shapes.push(span);
  }
  // One mark for each pixel and lane, with failures drawn on top.
  const recent = calls.filter(({ at_ms }) => at_ms >= now_ms - WINDOW_MS).sort((a, b) => Number(failed(a)) - Number(failed(b)));
  const marks = new Map(recent.map((call) => [`${call.service} ${x(call.at_ms)}`, call]));
  for (const call of marks.values()) shapes.push(bar(failed(call) ? "failed" : "call", SERVICES.indexOf(call.service), x(call.at_ms), 3));
  plot.setAttribute("height", (SERVICES.length + faults.length) * LANE);
  plot.replaceChildren(...shapes);
}
