// Writes a runner's events for the watcher.
const { openSync, readFileSync, writeSync } = require("node:fs");
const path = require("node:path");

const watch = path.dirname(__dirname);
const root = readFileSync(path.join(watch, "root"), "utf8").replace(/\n$/, "");
const events = openSync(path.join(watch, "events"), "a");

exports.emit = (event, file, names = [], outcome = "", message = "") => {
  const suite = file ? path.relative(root, file.startsWith("file:") ? require("node:url").fileURLToPath(file) : file) : "";
  const lines = String(message).split("\n").filter((line) => line.trim() && !/^\s+at |^Node\.js v/.test(line));
  const fields = { event, suite, name: names.join(" > ").slice(0, 500), outcome, message: lines.join("\n").slice(0, 1500) };
  writeSync(events, JSON.stringify(fields) + "\n");
};

// Leaves alone any runner that this one's tests start.
exports.claim = () => delete process.env.ASSAY_WATCH;
