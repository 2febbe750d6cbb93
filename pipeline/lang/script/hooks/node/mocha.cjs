// Listens to mocha's runner.
const { claim, emit } = require("./events.cjs");

claim();

// Mocha calls a global fixture with the runner as `this`.
exports.mochaGlobalSetup = function () {
  const goOn = (suite) => {
    suite.bail(false);
    suite.suites.forEach(goOn);
  };
  goOn(this.suite);
  const record = (outcome) => (test, error) =>
    emit("test", test.file ?? test.parent?.file, test.titlePath(), outcome, error ? `${error.name}: ${error.message}` : "");
  this.on("test", (test) => emit("start", test.file, test.titlePath()));
  this.on("pass", record("passed"));
  this.on("fail", record("failed"));
  this.on("pending", record("skipped"));
  this.on("end", () => emit("end"));
};

// Before version 8.2 there are no global fixtures.
const Mocha = Object.values(require.cache).find(({ filename }) => filename.endsWith("/mocha/lib/mocha.js"))?.exports;
if (Mocha && !Mocha.prototype.globalSetup && !process.env.MOCHA_WORKER_ID) {
  const { run } = Mocha.Runner.prototype;
  Mocha.Runner.prototype.run = function (...args) {
    exports.mochaGlobalSetup.call(this);
    return run.apply(this, args);
  };
}
