// @ts-check
// The farm, its players and the clock.

import { api, byId, element, handler, redraw } from "./page.js";

/** @typedef {{name: string, online: boolean, admin: boolean}} Farmhand */
/** @typedef {{name?: string, date: string, time_of_day: number, paused: boolean, invite_code: ?string,
 *             max_players: number, players: string[], farmhands?: Farmhand[]}} Farm */
/** @typedef {{build: string, seed: number, hash?: string, farm?: Farm, flipped: string[],
 *             switches: Record<string, string>, clock: {mode: string, elapsed_ms: number}}} State */

/** @param {object} action @returns {Promise<{lines: string[]}>} */
const act = (action) => api("POST", "/actions", action);

/** @param {Farmhand} farmhand @returns {HTMLElement} */
function row({ name, online, admin }) {
  if (!name) return element("li", {}, element("small", {}, "free slot"));
  const action = online ? "leave" : "join";
  const onclick = handler(() => act({ action, name }).then(() => `${name} ${online ? "left" : "joined"}`));
  const button = element("button", { type: "button", onclick, ariaLabel: `join or leave: ${name}` }, action);
  const notes = [online ? "online" : "offline", ...(admin ? ["admin"] : [])].join(", ");
  return element("li", {}, element("span", {}, name), element("small", {}, notes), button);
}

/** @param {Farm} [farm] @returns {Record<string, string>} */
function facts(farm) {
  if (!farm?.name) return { World: "no save is loaded" };
  const time = `${Math.floor(farm.time_of_day / 100) % 24}:${String(farm.time_of_day % 100).padStart(2, "0")}`;
  return {
    Name: farm.name,
    Date: `${farm.date}, ${time}${farm.paused ? " (paused)" : ""}`,
    Players: `${farm.players.length} of ${farm.max_players}`,
    "Invite code": farm.invite_code ?? "none",
  };
}

/** @param {State} state @returns {void} */
export function showFarm({ farm, clock }) {
  const [known, farmhands] = [Object.entries(facts(farm)), farm?.farmhands ?? []];
  redraw(byId("facts"), known, () => known.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
  redraw(byId("farmhands"), farmhands, () => farmhands.map(row));
  byId("clock").textContent = `${clock.mode}, ${Math.floor(clock.elapsed_ms / 1000)} s since the start`;
}

/** @param {string} form @param {(value: string) => Promise<string>} work @returns {void} */
function onSubmit(form, work) {
  byId(form).onsubmit = handler(() => work(byId(form).querySelector("input").value));
}

onSubmit("join", (name) => act({ action: "join", name }).then(() => `${name} joined`));
onSubmit("bots", (count) => act({ action: "bots", count: Number(count) }).then(() => `${count} bots keep playing`));
onSubmit("advance", (by) => api("POST", "/clock/advance", { by }).then(() => `advanced by ${by}`));
byId("next-day").onclick = handler(() => api("POST", "/clock/next-day", {}).then(() => "it is morning"));
onSubmit("console", async (line) => {
  const { lines } = await act({ action: "console", line });
  Object.assign(byId("console-output"), { textContent: lines.join("\n"), hidden: false });
  return "sent to the console";
});
