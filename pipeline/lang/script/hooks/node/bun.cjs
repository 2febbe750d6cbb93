// Turns the report of Bun's runner into events. Its arguments are the runner's folder, and then the runner's own.
const fs = require("node:fs");
const path = require("node:path");
const { emit } = require("./events.cjs");

const entities = { lt: "<", gt: ">", quot: '"', apos: "'", amp: "&" };
const decode = (text) => text.replace(/&(#?)(\w+);/g, (_, numeric, name) => (numeric ? String.fromCodePoint(name) : entities[name]));
const attribute = (tag, name) => decode(new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1] ?? "");
const filtered = process.argv.some((arg) => /^(-t|--test-name-pattern)/.test(arg));

if (fs.existsSync("bun.xml")) {
  const suites = [];
  for (const [whole, tag, body = ""] of fs.readFileSync("bun.xml", "utf8").matchAll(/<\/testsuite>|<testsuite [^>]*>|(<testcase [^>]*?)(?:\/>|>([^]*?)<\/testcase>)/g)) {
    if (!tag) {
      if (whole === "</testsuite>") suites.pop();
      else if (!whole.endsWith("/>")) suites.push(attribute(whole, "name"));
      continue;
    }
    const file = path.resolve(process.argv[2], suites[0]);
    const name = attribute(tag, "name");
    const outcome = body.includes("<failure") ? "failed" : body.includes("<skipped") ? "skipped" : "passed";
    if (name === "(unhandled error)") emit("broken", file, [], "", attribute(body, "message"));
    else if (outcome !== "skipped" || !filtered) emit("test", file, [...suites.slice(1), name], outcome, attribute(body, "message"));
  }
  fs.rmSync("bun.xml");
  emit("end");
}
