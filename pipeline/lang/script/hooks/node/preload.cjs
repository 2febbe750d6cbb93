// Runs first in every node process, and acts only in a test runner.
const path = require("node:path");

const hook = (name) => path.join(__dirname, name);
const isWatched = () => process.env.ASSAY_WATCH === path.dirname(__dirname);
const given = (flag) => process.argv.some((arg) => arg === flag || arg.startsWith(flag + "="));

function begin(...args) {
  const end = process.argv.indexOf("--");
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...args);
  require("./events.cjs").emit("begin");
}

// Node's runner counts a file that exits 0 half way as passed.
function watchExit() {
  const { claim, emit } = require("./events.cjs");
  claim();
  const exit = process.exit;
  process.exit = function (code) {
    if (!/node:internal/.test(new Error().stack.split("\n")[2] ?? "")) emit("crash");
    return exit.call(process, code);
  };
}

// Tape has no process of its own: any script that loads it runs tests.
function awaitTape() {
  const Module = require("node:module");
  const load = Module._load;
  Module._load = function (request, parent) {
    const loaded = load.apply(this, arguments);
    if (request === "./lib/results" && parent?.filename?.endsWith("/tape/index.js")) require("./tape.cjs")(loaded);
    return loaded;
  };
}

function realPath(file) {
  try {
    return require("node:fs").realpathSync(file);
  } catch {
    return file;
  }
}

function hookRunner() {
  const script = process.argv[1] ?? "";
  const [, home, name] = /^(.*\/node_modules\/(ava|tape|tap))\//.exec(realPath(script)) ?? [];
  const runner = /node_modules\/.*\b_?(jest|vitest|mocha)(\.[cm]?js)?$/.exec(script)?.[1];
  const reported = process.execArgv.includes("--test-reporter=" + hook("node-test.cjs"));
  if (process.env.NODE_TEST_CONTEXT || (reported && !process.execArgv.includes("--test"))) {
    watchExit();
  } else if (given("--version") || given("--help")) {
    return;
  } else if (runner === "jest") {
    begin(...(given("--reporters") ? [] : ["--reporters=default"]), "--reporters=" + hook("jest.cjs"));
  } else if (runner === "vitest") {
    begin("--no-cache", ...(given("--reporter") ? [] : ["--reporter=default"]), "--reporter=" + hook("vitest.mjs"));
  } else if (runner === "mocha" && !process.argv.some((arg) => arg.includes(hook("mocha.cjs")))) {
    begin("--require", hook("mocha.cjs"));
  } else if (/node_modules\/.*\btsx\b/.test(script) && given("--test") && !given("--test-reporter")) {
    const reporter = (name, to) => ["--test-reporter=" + name, "--test-reporter-destination=" + to];
    process.argv.splice(2, 0, ...reporter("spec", "stdout"), ...reporter(hook("node-test.cjs"), "stderr"));
    begin();
  } else if (name === "ava") {
    begin("--no-fail-fast");
    require("./ava.cjs")(home);
  } else if (name === "tap") {
    require("./events.cjs").claim();
    process.argv.push("--reporter=tap", "--no-bail");
  } else {
    if (name === "tape") require("./tape.cjs");
    awaitTape();
  }
}

// A wrapper, such as nyc's before version 15, starts as one script and then runs another as the main one.
function followWrapper() {
  const Module = require("node:module");
  const { runMain } = Module;
  let script = process.argv[1];
  Module.runMain = function () {
    if (process.argv[1] !== script && isWatched()) hookRunner();
    script = process.argv[1];
    return runMain.apply(this, arguments);
  };
}

if (isWatched() && require("node:worker_threads").isMainThread) {
  hookRunner();
  followWrapper();
}
if (process.env.ASSAY_COVER_NODE) require("./cover.cjs");
