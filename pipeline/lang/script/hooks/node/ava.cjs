// Listens to ava's runs, for which it has no reporter API.
const { existsSync } = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { claim, emit } = require("./events.cjs");

claim();

function explain(error) {
  const details = (error.formattedDetails ?? error.values ?? []).map(({ label, formatted }) => `${label}\n${formatted}`);
  return [error.summary ?? `${error.name}: ${error.message}`, error.formattedError, ...details].filter(Boolean).join("\n");
}

function listener() {
  const selected = new Set();
  return ({ type, testFile, title, err, skip, todo, knownFailing }) => {
    if (type === "selected-test") {
      selected.add(testFile);
      if (skip || todo) emit("test", testFile, [title], "skipped");
      else emit("start", testFile, [title]);
    } else if (type === "test-passed") {
      emit("test", testFile, [title], knownFailing ? "skipped" : "passed");
    } else if (type === "test-failed" || type === "hook-failed") {
      emit("test", testFile, [title], "failed", explain(err));
    } else if (type === "uncaught-exception" || type === "internal-error") {
      if (selected.has(testFile)) emit("crash");
      else emit("broken", testFile, [], "", explain(err));
    }
  };
}

function hook({ prototype }) {
  const { run } = prototype;
  prototype.run = function (...args) {
    this.on("run", ({ status }) => status.on("stateChange", listener()));
    return run.apply(this, args).finally(() => emit("end"));
  };
}

// The hook must be in place before any run. From version 4, ava imports its API later than this does.
// Before that, the API cannot be loaded until ava has set its colours up, so it is hooked as ava loads it.
module.exports = async (home) => {
  const file = ["lib/api.js", "api.js"].map((name) => path.join(home, name)).find(existsSync);
  if (require(path.join(home, "package.json")).type === "module") return hook((await import(pathToFileURL(file))).default);
  const load = require.extensions[".js"];
  require.extensions[".js"] = (loaded, name) => {
    load(loaded, name);
    if (name === file) hook(loaded.exports);
  };
};
