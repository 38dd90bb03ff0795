// @ts-check
// Where the fakes listen.

import { api, byId, element, handler } from "./page.js";

/** What `fakectl up --json` prints that is no address, or that the page's own address already says. */
const LEFT_OUT = ["build", "pid", "env", "control", "known_hosts"];

/** @param {string} name @param {string} address @returns {HTMLElement} */
function chip(name, address) {
  // A container listens on all of its addresses, and does not know under which port it is published.
  const inside = /(0\.0\.0\.0|\[::\]):(\d+)$/.exec(address);
  if (inside) return element("li", {}, element("small", {}, name), element("code", {}, `port ${inside[2]} of the container`));
  const onclick = handler(async () => navigator.clipboard.writeText(address).then(() => `copied ${address}`));
  const button = element("button", { type: "button", title: `Copy ${address}`, onclick }, element("code", {}, address));
  const page = name.includes("vnc") ? element("a", { href: address, target: "_blank", ariaLabel: `open ${name}` }, "open") : "";
  return element("li", {}, element("small", {}, name.replace("_", " ")), button, page);
}

/** @returns {Promise<void>} */
export async function loadAddresses() {
  /** @type {Record<string, string | string[] | null>} */
  const addresses = await api("GET", "/addresses");
  const chips = Object.entries(addresses).flatMap(([name, value]) => {
    if (!value || LEFT_OUT.includes(name)) return [];
    if (!Array.isArray(value)) return chip(name, value);
    return value.map((address, index) => chip(`${name.replace("clients", "client")}${value.length > 1 ? ` ${index}` : ""}`, address));
  });
  byId("addresses").replaceChildren(...chips);
}
