// A reporter for jest. It prints nothing.
const { claim, emit } = require("./events.cjs");

claim();

module.exports = class {
  constructor({ testNamePattern }) {
    this.filter = new RegExp(testNamePattern ?? "", "i");
  }

  onTestResult(_, { testFilePath, testResults, testExecError, failureMessage }) {
    if (testExecError && testResults.length === 0) {
      if (!/must contain at least one test/.test(failureMessage)) emit("broken", testFilePath, [], "", failureMessage);
    } else if (testExecError) {
      emit("crash");
    }
    for (const test of testResults) {
      const ran = test.status === "passed" || test.status === "failed";
      if (!ran && !this.filter.test(test.fullName)) continue;
      emit("test", testFilePath, [...test.ancestorTitles, test.title], ran ? test.status : "skipped", test.failureMessages.join("\n"));
    }
  }

  onRunComplete() {
    emit("end");
  }
};
