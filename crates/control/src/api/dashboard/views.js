// @ts-check
// The chat and the logs, which share the journal's place. Only the view in sight is fetched.

import { api, byId, element, handler, redraw } from "./page.js";

const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 4000;
const COLOURS = new RegExp(`${String.fromCharCode(27)}\\[[0-9;]*m`, "g");

/**
 * Follows the end, unless the reader has scrolled up.
 * @template T
 * @param {string} id @param {T[]} items @param {(item: T) => HTMLElement} line @returns {void}
 */
function showLines(id, items, line) {
  const list = byId(id);
  if (list.scrollHeight - list.scrollTop - list.clientHeight > 30 && list.dataset.follows) return;
  redraw(list, items, () => items.map(line));
  list.scrollTop = list.scrollHeight;
  list.dataset.follows = "yes";
}

/** @param {string[]} players @returns {Promise<void>} */
async function refreshChat(players) {
  /** @type {{chat: {from: string, text: string}[]}} */
  const { chat } = await api("GET", "/chat");
  showLines("chat-lines", chat, ({ from, text }) => element("li", {}, element("b", {}, element("bdi", {}, from)), " ", element("bdi", {}, text)));
  const { player } = byId("say").elements;
  const options = () => players.map((name) => element("option", { value: name, selected: name === player.value }, name));
  redraw(player, players, () => (players.length ? options() : [element("option", { value: "" }, "nobody is online")]));
}

/** @returns {Promise<void>} */
async function refreshLog() {
  /** @type {{lines: string[]}} */
  const { lines } = await api("GET", `/logs?service=${byId("log-service").value}`);
  const wanted = byId("log-text").value.toLowerCase();
  const shown = lines.map((line) => line.slice(0, MAX_LINE_LENGTH).replace(COLOURS, "")).filter((line) => line.toLowerCase().includes(wanted));
  const level = (/** @type {string} */ line) => /^\[[\d:]+ (ERROR|WARN|TRACE|DEBUG)/.exec(line)?.[1].toLowerCase() ?? "";
  showLines("log-lines", shown.slice(-MAX_LINES), (line) => element("li", { className: level(line) }, line));
}

/** @param {string[]} players @returns {Promise<void>} */
export async function refreshView(players) {
  if (!byId("chat").hidden) await refreshChat(players);
  if (!byId("log").hidden) await refreshLog();
}

/** @param {string} id @returns {void} */
function backToTheEnd(id) {
  delete byId(id).dataset.follows;
  document.dispatchEvent(new Event("changed"));
}

const tabs = byId("views").querySelectorAll("button");
for (const tab of tabs) {
  tab.onclick = () => {
    for (const other of tabs) {
      other.setAttribute("aria-pressed", other === tab);
      byId(other.value).hidden = other !== tab;
    }
    ["chat-lines", "log-lines"].forEach(backToTheEnd);
  };
}
byId("log").oninput = () => backToTheEnd("log-lines");
byId("say").onsubmit = handler(async () => {
  const { player, text } = byId("say").elements;
  const { lines } = await api("POST", "/actions", { action: "say", name: player.value, text: text.value });
  text.value = "";
  backToTheEnd("chat-lines");
  return lines.join("\n");
});
