// Listens to tape's tests, which run in any process that loads it.
const { claim, emit } = require("./events.cjs");

claim();
emit("begin");
process.on("uncaughtExceptionMonitor", () => emit("crash"));
process.on("exit", () => emit("end"));

// The file that is declaring a test: the nearest caller outside the hooks and packages.
function caller() {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName());
  const files = new Error().stack;
  Error.prepareStackTrace = prepareStackTrace;
  return files.find((file) => file && !file.startsWith(__dirname) && !/node_modules|^node:/.test(file));
}

function explain({ name, operator, expected, actual, error }) {
  const { inspect } = require("node:util");
  if (operator === "error") return String(error ?? name);
  return expected === undefined && actual === undefined ? name : `${name}: expected ${inspect(expected)}, got ${inspect(actual)}`;
}

function listen(test, file, parents) {
  const names = [...parents, test.name];
  const failures = [];
  const record = () => emit("test", file, names, failures.length > 0 ? "failed" : test._skip || test._todo ? "skipped" : "passed", failures.join("\n"));
  test.on("prerun", () => emit("start", file, names));
  test.on("test", (child) => listen(child, file, names));
  test.on("result", (result) => {
    if (typeof result !== "object" || result.ok || result.skip || result.todo) return;
    failures.push(explain(result));
    if (test.ended) record();
  });
  test.on("end", record);
  survive(test);
}

// Tape stops at a test that throws, which would hide the tests after it.
function survive(test) {
  const body = test._cb;
  if (!body) return;
  test._cb = function (...args) {
    try {
      return body.apply(this, args);
    } catch (error) {
      test.error(error);
      if (!test.calledEnd) test.end();
    }
  };
}

// Takes the class with which tape registers each test.
module.exports = ({ prototype }) => {
  const { push } = prototype;
  prototype.push = function (test) {
    listen(test, caller(), []);
    return push.call(this, test);
  };
};
