"use strict";

const { rmSync } = require("node:fs");
const { Control } = require("./control.js");
const { JunimoError } = require("./error.js");
const { Fakectl } = require("./fakectl.js");

/** @typedef {import("../index").Stack} Api */

/** @implements {Api} */
class Stack extends Control {
  #up;

  /** @param {import("../index").Addresses} addresses @param {Fakectl} up */
  constructor(addresses, up) {
    super(addresses.control);
    this.#up = up;
    this.addresses = addresses;
    this.serverUrl = addresses.server;
    this.websocketUrl = `${addresses.server.replace("http", "ws")}/ws`;
    this.steamUrl = addresses.steam;
    this.clientUrls = addresses.clients;
    this.gameAddress = addresses.game;
    this.dockerHost = addresses.docker;
    this.sshUrl = addresses.ssh;
    this.sshKey = addresses.ssh_key;
    this.knownHosts = addresses.known_hosts;
    const cleared = { DOCKER_CONTEXT: "", DOCKER_TLS: "", DOCKER_TLS_VERIFY: "", DOCKER_CERT_PATH: "" };
    this.env = { ...addresses.env, ...cleared, DOCKER_HOST: addresses.docker };
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
  async request(method, path, body) {
    // By now its port may be another stack's.
    if (!this.#up.running) throw new JunimoError("the stack has stopped");
    return super.request(method, path, body);
  }

  /** @type {Api["reset"]} */
  async reset(options) {
    const state = await super.reset(options);
    // smoke would take the rewound farm for a lost one.
    rmSync(this.addresses.env.SMOKE_STATE_DIR, { recursive: true, force: true });
    return state;
  }

  /** @type {Api["stop"]} */
  async stop() {
    this.close();
    this.#up.hold("ref");
    this.#up.child.kill();
    await this.#up.succeeded();
  }

  [Symbol.asyncDispose]() {
    return this.stop();
  }
}

/** @type {typeof import("../index").start} */
async function start({ ports = "auto", farm = "sample", ...options } = {}) {
  const up = new Fakectl(["up", "--json", "--exit-with-parent"], { ports, farm, ...options });
  const line = await up.firstLine;
  if (!line) {
    await up.succeeded();
    throw new JunimoError("the stack was stopped before it was ready");
  }
  up.hold("unref");
  return new Stack(JSON.parse(line), up);
}

module.exports = { start };
