// JSON whose 64-bit integers stay exact. Node 20 has neither `JSON.rawJSON` nor a reviver's `source`.
"use strict";

const { randomUUID } = require("node:crypto");

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * An integer that a number cannot hold becomes a string.
 * @param {string} text @returns {any}
 */
function parse(text) {
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) =>
      /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
    ),
  );
}

/**
 * A bigint becomes a bare integer.
 * @param {unknown} value @returns {string}
 */
function stringify(value) {
  const mark = randomUUID();
  const text = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? `${mark}${item}${mark}` : item));
  return text.replaceAll(`"${mark}`, "").replaceAll(`${mark}"`, "");
}

module.exports = { parse, stringify };
