// A reporter for vitest. It prints nothing.
import events from "./events.cjs";

const { claim, emit } = events;
const explain = (task) => (task.result?.errors ?? []).map((error) => `${error.name}: ${error.message}`).join("\n");

claim();

export default class {
  onInit(vitest) {
    this.filter = vitest.config.testNamePattern;
  }

  // Vitest 3 calls both of these; earlier and later versions call one.
  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }

  onFinished(files = []) {
    if (this.finished) return;
    this.finished = true;
    for (const file of files) {
      const problem = explain(file);
      if (problem && file.tasks.length === 0 && !/No test suite found/.test(problem)) emit("broken", file.filepath, [], "", problem);
      for (const task of file.tasks) this.record(file.filepath, task, [task.name]);
    }
    emit("end");
  }

  record(file, task, names) {
    const outcome = { pass: "passed", fail: "failed", run: "unfinished" }[task.result?.state] ?? "skipped";
    if (task.tasks) {
      for (const child of task.tasks) this.record(file, child, [...names, child.name]);
    } else if (outcome !== "skipped" || !this.filter || this.filter.test(names.join(" "))) {
      emit("test", file, names, outcome, explain(task));
    }
  }
}
