// A global fixture for mocha, which calls it with the runner as `this`.
const { claim, emit } = require("./events.cjs");

claim();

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
