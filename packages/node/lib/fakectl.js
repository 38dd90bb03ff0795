"use strict";

const { spawn } = require("node:child_process");
const { findBinary } = require("./binaries.js");
const { JunimoError } = require("./error.js");

/** @param {object} options @returns {string[]} */
function flagsOf(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined || value === null) return [];
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (typeof value !== "object") return [`${flag}=${value}`];
    const pairs = Object.entries(value).filter(([, item]) => item !== undefined);
    return pairs.map(([key, item]) => `${flag}=${key}=${item}`);
  });
}

/** A run of the program `fakectl`. */
class Fakectl {
  running = true;
  /** @type {Promise<string | undefined>} */
  #failure;

  /** @param {string[]} words @param {object} options */
  constructor(words, options) {
    const child = spawn(findBinary("fakectl"), [...words, ...flagsOf(options)], {
      env: { ...process.env, FAKE_LOG: "off" },
      stdio: ["ignore", "pipe", "pipe"],
      // Ctrl-C must not stop it before the tests have cleaned up.
      detached: true,
    });
    let [printed, errors] = ["", ""];
    this.child = child;
    this.#failure = new Promise((resolve) => {
      child.stderr.setEncoding("utf8").on("data", (chunk) => (errors += chunk));
      child.on("error", (error) => (errors += error.message));
      child.on("close", (status, signal) => {
        this.running = false;
        const said = errors.trim().replace(/^error: /, "");
        resolve(status === 0 ? undefined : said || `fakectl ended with ${signal ?? `status ${status}`}`);
      });
    });
    /** @type {Promise<string | undefined>} */
    this.firstLine = new Promise((resolve) => {
      child.stdout.setEncoding("utf8").on("data", (chunk) => {
        printed += chunk;
        if (printed.endsWith("\n")) resolve(printed);
      });
      child.on("close", () => resolve(undefined));
    });
  }

  /** Waits for its end, and throws what it said if it failed. */
  async succeeded() {
    const failure = await this.#failure;
    if (failure) throw new JunimoError(failure);
  }

  /**
   * Sets whether it keeps Node from exiting.
   * @param {"ref" | "unref"} how
   */
  hold(how) {
    const pipes = /** @type {import("node:net").Socket[]} */ ([this.child.stdout, this.child.stderr]);
    for (const handle of [this.child, ...pipes]) handle[how]();
  }
}

module.exports = { Fakectl };
