// @ts-check
// Keeps the panels current.

import { loadAddresses } from "./addresses.js";
import { loadLedger } from "./call.js";
import { showFarm } from "./farm.js";
import { calls, refreshJournal } from "./journal.js";
import { api, byId, handler, tell } from "./page.js";
import { loadScenarios, showProgress } from "./scenarios.js";
import { refreshStubs } from "./stubs.js";
import { refreshSwitches } from "./switches.js";
import { showTimeline } from "./timeline.js";
import { refreshView } from "./views.js";

const REFRESH_MS = 500;

/** @type {(reason: unknown) => void} */
let wake = () => {};
document.addEventListener("changed", (event) => wake(event));

/** @returns {Promise<void>} */
async function refresh() {
  /** @type {[import("./farm.js").State, any, any, void, void]} */
  const [state, history, progress] = await Promise.all([api("GET", "/state"), api("GET", "/flips"), api("GET", "/scenario"), refreshJournal(), refreshStubs()]);
  byId("summary").textContent = `build ${state.build} · seed ${state.seed} · ${state.flipped.join(", ") || "no faults"}`;
  showFarm(state);
  showProgress(progress);
  showTimeline(calls, history);
  await Promise.all([refreshSwitches([state.switches, history.flips.slice(-1)]), refreshView(state.farm?.players ?? [])]);
}

/**
 * Until the next refresh is due, or the user has changed something.
 * @returns {Promise<unknown>}
 */
const pause = () =>
  new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, REFRESH_MS);
  });

byId("reset").onclick = handler(() => api("POST", "/reset").then(() => "back at the start"));
await Promise.all([loadAddresses(), loadLedger(), loadScenarios()]);
for (let lost = false; ; await pause()) {
  try {
    await refresh();
    // What answers now may be another stack, with another journal.
    if (lost) location.reload();
  } catch {
    lost = true;
    tell("The stack does not answer. Start it with `fakectl up`.", true);
  }
}
