// @ts-check
// Requests and faults over time.

import { failed } from "./call.js";
import { byId, clockTime } from "./page.js";

/** @typedef {{at_ms: number, service: string, name: string, value: string, fault: boolean}} Flip */
/** @typedef {{name: string, value: string, from: number, to: number}} Span */

const SERVICES = ["server", "steam", "client", "host"];
const LANE = 16;
const LABELS = 112;
const AXIS = 16;
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800];
const MIN_TICK_GAP = 70;
/** Where marks meet, the later kind shows. */
const KINDS = ["answered", "stubbed", "refused"];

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
  return spans;
}

/** @param {number} start @param {number} end @param {(at: number) => number} x @param {number} bottom @returns {SVGElement[]} */
function axis(start, end, x, bottom) {
  const pixelsPerSecond = (x(end) - x(start)) / ((end - start) / 1000);
  const step = 1000 * (TICK_SECONDS.find((seconds) => seconds * pixelsPerSecond >= MIN_TICK_GAP) ?? 3600);
  const shapes = [];
  for (let at = Math.ceil(start / step) * step; at <= end; at += step) {
    const anchor = x(end) - x(at) < 20 ? "end" : "middle";
    shapes.push(shape("line", { x1: x(at), x2: x(at), y2: bottom + 3 }));
    shapes.push(shape("text", { class: "axis", x: x(at), y: bottom + AXIS - 2, "text-anchor": anchor }, clockTime(at)));
  }
  return shapes;
}

/** @param {import("./call.js").Call[]} calls @param {{now_ms: number, flips: Flip[]}} history @returns {void} */
export function showTimeline(calls, { now_ms, flips }) {
  const plot = byId("plot");
  const width = plot.clientWidth - LABELS;
  const length = byId("window").value * 1000;
  const start = Math.max(0, now_ms - length);
  const x = (/** @type {number} */ at) => LABELS + Math.round((Math.max(0, at - start) / length) * (width - 3));
  const spans = spansOf(flips, now_ms).filter(({ to }) => to >= start);
  const lanes = [...SERVICES, ...new Set(spans.map(({ name }) => name))];
  const bottom = lanes.length * LANE;
  const bar = (/** @type {string} */ kind, /** @type {number} */ lane, /** @type {number} */ left, /** @type {number} */ wide) =>
    shape("rect", { class: kind, x: left, y: lane * LANE + 1, width: wide, height: LANE - 3 });

  const label = (/** @type {string} */ name, /** @type {number} */ lane) => shape("text", { class: lane < SERVICES.length ? "" : "fault", y: lane * LANE + 12 }, name);
  const shapes = lanes.flatMap((name, lane) => [bar("lane", lane, LABELS, width), label(name, lane)]);
  shapes.push(...axis(start, start + length, x, bottom), shape("line", { class: "now", x1: x(now_ms), x2: x(now_ms), y2: bottom }));
  for (const { name, value, from, to } of spans) {
    const [lane, wide] = [lanes.lastIndexOf(name), x(to) - x(from) + 2];
    const span = bar("span", lane, x(from), wide);
    span.append(shape("title", {}, `${name} ${value}`));
    // A drawing of its own clips the words to the span.
    const words = shape("svg", { class: "value", x: x(from), y: lane * LANE, width: wide, height: LANE });
    words.append(shape("text", { x: 4, y: 11 }, value));
    shapes.push(span, words);
  }
  const kind = (/** @type {import("./call.js").Call} */ call) => (failed(call) ? 2 : Number(call.stubbed));
  const recent = calls.filter(({ at_ms }) => at_ms >= start).sort((a, b) => kind(a) - kind(b));
  // One mark for each pixel and lane.
  const marks = new Map(recent.map((call) => [`${call.service} ${x(call.at_ms)}`, call]));
  for (const call of [...marks.values()].sort((a, b) => kind(a) - kind(b))) {
    shapes.push(bar(KINDS[kind(call)], SERVICES.indexOf(call.service), x(call.at_ms), 3));
  }
  plot.setAttribute("height", bottom + AXIS);
  plot.replaceChildren(...shapes);
}
