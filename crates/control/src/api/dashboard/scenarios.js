// The shipped scenarios.

import { api, byId, element, handler } from "./page.js";

/** @type {{name: string, story: string, text: string}[]} */
let shipped = [];
const { scenario, jump } = byId("play").elements;

/** @returns {Promise<void>} */
export async function loadScenarios() {
  shipped = await api("GET", "/scenarios");
  scenario.replaceChildren(...shipped.map(({ name }) => element("option", {}, name)));
  scenario.onchange();
}

/** @param {{playing: boolean, steps: string[], done: number, error: ?string}} progress @returns {void} */
export function showProgress({ playing, steps, done, error }) {
  const status = error ?? (playing ? `next: ${steps[done] ?? "the end"}` : "over");
  byId("progress").textContent = steps.length ? `${done} of ${steps.length} steps; ${status}` : "";
}

scenario.onchange = () => (byId("story").textContent = shipped[scenario.selectedIndex].story);
byId("play").onsubmit = handler(async () => {
  const { name, text } = shipped[scenario.selectedIndex];
  await api("POST", "/scenario", { text, pace: jump.checked ? "jump" : "wait" });
  return `started ${name}`;
});
byId("stop").onclick = handler(() => api("POST", "/scenario/stop").then(() => "no scenario is playing now"));
