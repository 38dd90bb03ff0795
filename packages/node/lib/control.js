// index.d.ts describes each method.
"use strict";

const { JunimoError } = require("./error.js");
const { Fakectl } = require("./fakectl.js");
const { Transport } = require("./transport.js");

/** @typedef {import("../index").Control} Api */

/** @param {object} fields @returns {string} */
function queryOf(fields) {
  return new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined)).toString();
}

/**
 * An id is a string also where a number could hold it.
 * @param {any} state @returns {import("../index").State}
 */
function withTextIds(state) {
  for (const farmhand of state.farm?.farmhands ?? []) farmhand.id = String(farmhand.id);
  return { ...state, seed: String(state.seed) };
}

/** @implements {Api} */
class Control {
  #transport;

  /** @param {string} [url] */
  constructor(url = process.env.FAKECTL_URL) {
    if (!url) throw new JunimoError("give the control API's URL, or set FAKECTL_URL");
    this.controlUrl = url;
    this.#transport = new Transport(url);
  }

  /** @type {Api["close"]} */
  close() {
    this.#transport.close();
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
  request(method, path, body) {
    return this.#transport.request(method, path, body);
  }

  /** @param {object} action @returns {Promise<string[]>} */
  async #act(action) {
    return (await this.request("POST", "/actions", action)).lines;
  }

  /** @type {Api["join"]} */
  async join(name) {
    await this.#act({ action: "join", name });
  }

  /** @type {Api["leave"]} */
  async leave(name) {
    await this.#act({ action: "leave", name });
  }

  /** @type {Api["say"]} */
  say(name, text) {
    return this.#act({ action: "say", name, text });
  }

  /** @type {Api["bots"]} */
  async bots(count) {
    await this.#act({ action: "bots", count });
  }

  /** @type {Api["console"]} */
  console(line) {
    return this.#act({ action: "console", line });
  }

  /** @type {Api["chat"]} */
  async chat() {
    return (await this.request("GET", "/chat")).chat;
  }

  /** @type {Api["set"]} */
  set(name, value, options) {
    return this.request("PUT", `/switches/${encodeURIComponent(name)}`, { value, ...options });
  }

  /** @type {Api["switches"]} */
  switches() {
    return this.request("GET", "/switches");
  }

  /** @type {Api["flips"]} */
  async flips() {
    return (await this.request("GET", "/flips")).flips;
  }

  /** @type {Api["stub"]} */
  stub(method, path, answer) {
    return this.request("POST", "/stubs", { method, path, ...answer });
  }

  /** @type {Api["stubs"]} */
  async stubs() {
    return (await this.request("GET", "/stubs")).stubs;
  }

  /** @type {Api["removeStub"]} */
  async removeStub(stub) {
    await this.request("DELETE", `/stubs/${stub.id}`);
  }

  /** @type {Api["clearStubs"]} */
  async clearStubs() {
    await this.request("DELETE", "/stubs");
  }

  /** @type {Api["calls"]} */
  async calls(filter = {}) {
    return (await this.request("GET", `/calls?${queryOf(filter)}`)).calls;
  }

  /** @type {Api["nextCalls"]} */
  async nextCalls(filter = {}) {
    return (await this.request("GET", `/calls/next?${queryOf(filter)}`)).calls;
  }

  /** @type {Api["clearCalls"]} */
  async clearCalls() {
    await this.request("DELETE", "/calls");
  }

  /** @type {Api["verify"]} */
  async verify(method, path, expected = {}) {
    // The rest goes on as it is, so that the stack refuses a misspelt name.
    const { service = "server", status, after, bodyJson, times, atLeast, atMost, ...rest } = expected;
    if (times !== undefined && (atLeast ?? atMost) !== undefined) {
      throw new JunimoError("times cannot be given with atLeast or atMost");
    }
    const filter = { service, method, path, status, after };
    const body = { filter, body_json: bodyJson, at_least: times ?? atLeast, at_most: times ?? atMost, ...rest };
    return (await this.request("POST", "/calls/verify", body)).calls;
  }

  /** @type {Api["advance"]} */
  async advance(by) {
    return withTextIds(await this.request("POST", "/clock/advance", { by }));
  }

  /** @type {Api["nextDay"]} */
  async nextDay(days = 1) {
    return withTextIds(await this.request("POST", "/clock/next-day", { days }));
  }

  /** @type {Api["jump"]} */
  async jump() {
    return (await this.request("GET", "/clock/jump")).jump;
  }

  /** @type {Api["stopJump"]} */
  async stopJump() {
    return (await this.request("POST", "/clock/stop")).jump;
  }

  /** @type {Api["scenarios"]} */
  scenarios() {
    return this.request("GET", "/scenarios");
  }

  /** @type {Api["chaos"]} */
  async chaos(options) {
    return (await this.request("POST", "/scenarios/chaos", options)).text;
  }

  /** @type {Api["play"]} */
  play(text, options) {
    return this.request("POST", "/scenario", { text, ...options });
  }

  /** @type {Api["progress"]} */
  progress() {
    return this.request("GET", "/scenario");
  }

  /** @type {Api["stopScenario"]} */
  stopScenario() {
    return this.request("POST", "/scenario/stop");
  }

  /** @type {Api["state"]} */
  async state() {
    return withTextIds(await this.request("GET", "/state"));
  }

  /** @type {Api["logs"]} */
  async logs(service = "server") {
    return (await this.request("GET", `/logs?${queryOf({ service })}`)).lines;
  }

  /** @type {Api["reset"]} */
  async reset(options = {}) {
    if ([undefined, "new", "sample"].includes(options.farm)) return withTextIds(await this.request("POST", "/reset", options));
    // The control API reads no path, so fakectl does. The first call shows that the stack is still there.
    await this.state();
    await new Fakectl(["reset"], { ctl: this.controlUrl, ...options }).succeeded();
    return this.state();
  }

  /** @type {Api["why"]} */
  why(method, path) {
    return this.request("GET", `/why?${queryOf({ method, path })}`);
  }

  /** @type {Api["behaviours"]} */
  behaviours() {
    return this.request("GET", "/behaviours");
  }
}

module.exports = { Control };
