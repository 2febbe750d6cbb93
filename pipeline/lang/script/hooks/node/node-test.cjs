// A reporter for node's own runner. It prints nothing.
const path = require("node:path");
const { emit } = require("./events.cjs");

// Node reports a file as a test when it holds none, or when its process fails.
const isFile = (test) => test.nesting === 0 && test.file && path.resolve(test.name) === test.file;

function explain({ details }) {
  const cause = details.error?.cause ?? details.error;
  return cause?.message ? `${cause.name}: ${cause.message}` : String(cause ?? "");
}

module.exports = async function* (source) {
  const names = [];
  const tested = new Set();
  const stderr = new Map();
  for await (const { type, data } of source) {
    if (type === "test:stderr") {
      const file = path.resolve(data.file);
      stderr.set(file, ((stderr.get(file) ?? "") + data.message + "\n").slice(-8000));
    } else if (type === "test:start") {
      names.splice(data.nesting, Infinity, data.name);
    } else if (type === "test:fail" && isFile(data)) {
      if (tested.has(data.file)) emit("crash");
      else emit("broken", data.file, [], "", stderr.get(data.file) ?? explain(data));
    } else if ((type === "test:pass" || type === "test:fail") && !isFile(data)) {
      tested.add(data.file);
      record(type === "test:pass", data, [...names.slice(0, data.nesting), data.name]);
    }
  }
  emit("end");
};

function record(passed, test, names) {
  if (/does not match pattern|'only' option not set/.test(test.skip)) return;
  if (test.details.type === "suite" && (passed || test.details.error?.failureType === "subtestsFailed")) return;
  if (test.skip !== undefined || test.todo !== undefined) emit("test", test.file, names, "skipped");
  else emit("test", test.file, names, passed ? "passed" : "failed", passed ? "" : explain(test));
}
