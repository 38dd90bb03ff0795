// Keeps the panels current.

import { showFarm } from "./farm.js";
import { calls, loadLedger, refreshJournal } from "./journal.js";
import { api, byId, handler, tell } from "./page.js";
import { loadScenarios, showProgress } from "./scenarios.js";
import { loadSwitches, showSwitches } from "./switches.js";
import { showTimeline } from "./timeline.js";

const REFRESH_MS = 500;

/** @returns {Promise<void>} */
async function refresh() {
  /** @type {[import("./farm.js").State, any, any, void]} */
  const [state, history, progress] = await Promise.all([api("GET", "/state"), api("GET", "/flips"), api("GET", "/scenario"), refreshJournal()]);
  byId("summary").textContent = `build ${state.build} · seed ${state.seed} · ${state.flipped.join(", ") || "no faults"}`;
  showFarm(state);
  showSwitches(state.switches);
  showProgress(progress);
  showTimeline(calls, history);
}

/** Until the next refresh is due, or the user has changed something. @returns {Promise<unknown>} */
const pause = () =>
  new Promise((resolve) => {
    setTimeout(resolve, REFRESH_MS);
    document.addEventListener("changed", resolve, { signal: AbortSignal.timeout(REFRESH_MS) });
  });

byId("reset").onclick = handler(() => api("POST", "/reset").then(() => "back at the start"));
await Promise.all([loadSwitches(), loadLedger(), loadScenarios()]);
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
