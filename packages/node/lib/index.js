// CommonJS, so that `require` and `import` get the same classes.
"use strict";

const { findBinary } = require("./binaries.js");
const { Control } = require("./control.js");
const { JunimoError } = require("./error.js");
const { start } = require("./stack.js");

/** @type {typeof import("../index")} */
module.exports = { Control, JunimoError, findBinary, start };
