// Writes which lines of the measured files ran, from V8's own counts.
const children = require("node:child_process");
const { appendFileSync, readFileSync, realpathSync } = require("node:fs");
const { Session } = require("node:inspector");
const { SourceMap } = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

const settings = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("ASSAY_COVER")));
const root = realpathSync(settings.ASSAY_COVER_ROOT);
const names = settings.ASSAY_COVER_NODE.split("\n");
const emit = (text) => appendFileSync(path.join(settings.ASSAY_COVER, "executed"), text);
const stem = (file) => path.parse(file).name;

const session = new Session();
try {
  session.connect();
} catch {
  // The process of node --test that only starts the others has no inspector.
  return;
}
function ask(method, params) {
  let answer;
  session.post(method, params, (_, result) => (answer = result));
  return answer;
}

function mapOf(file, url) {
  const inline = /^data:.*?base64,/.exec(url);
  return JSON.parse(inline ? Buffer.from(url.slice(inline[0].length), "base64") : readFileSync(path.resolve(path.dirname(file), url)));
}

// Gives the offset of each word of a script, with its line in the file that the script is made from.
function wordsOf(source, original, map) {
  const start = source.indexOf(original);
  const entries = start < 0 && new SourceMap(map);
  const words = [];
  let offset = entries ? 0 : start;
  (entries ? source : original).split("\n").forEach((text, row) => {
    for (const { index } of text.matchAll(/[\w$]+/g)) {
      const entry = entries ? entries.findEntry(row, index) : { generatedLine: row, generatedColumn: index, originalLine: row };
      if (entry.generatedLine === row && entry.generatedColumn === index) words.push([offset + index, entry.originalLine + 1]);
    }
    offset += text.length + 1;
  });
  return words;
}

const scripts = new Map();
session.on("Debugger.scriptParsed", ({ params: { scriptId, url, sourceMapURL } }) => {
  const file = url.startsWith("file:") ? fileURLToPath(url) : url.replace(/\?.*/, "");
  if (!file.startsWith(root + path.sep) || file.includes("/node_modules/")) return;
  for (const name of names.filter((name) => stem(name) === stem(file))) {
    const whole = path.join(root, name);
    try {
      const map = sourceMapURL && mapOf(file, sourceMapURL);
      const built = map?.sources?.length === 1 && path.resolve(path.dirname(file), map.sources[0]) === whole;
      if (file !== whole && !built) continue;
      const original = readFileSync(whole, "utf8").replace(/^\uFEFF/, "");
      scripts.set(scriptId, { name, words: wordsOf(ask("Debugger.getScriptSource", { scriptId }).scriptSource, original, map) });
    } catch {
      // A script that cannot be traced to its lines stays open, so that nothing is said of them.
      if (file !== whole) continue;
    }
    emit(`< 0 ${name}\n`);
  }
});

function flush() {
  for (const { scriptId, functions } of scripts.size > 0 ? ask("Profiler.takePreciseCoverage").result : []) {
    if (!scripts.has(scriptId)) continue;
    const { name, words } = scripts.get(scriptId);
    const size = (range) => range.endOffset - range.startOffset;
    const ranges = functions.flatMap((f) => f.ranges).sort((a, b) => size(b) - size(a));
    const counts = new Int8Array((words.at(-1)?.[0] ?? 0) + 1).fill(-1);
    for (const { startOffset, endOffset, count } of ranges) counts.fill(Math.min(count, 1), startOffset, endOffset);
    const marks = words.filter(([at]) => counts[at] >= 0).map(([at, line]) => `${counts[at] ? "+" : "-"} ${line} ${name}\n`);
    emit([...new Set(marks)].join("") + (marks.length === words.length ? `> 0 ${name}\n` : ""));
  }
  scripts.clear();
}

ask("Profiler.enable");
ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
ask("Debugger.enable");
ask("Debugger.setSkipAllPauses", { skip: true });
process.on("exit", flush);
process.once("SIGTERM", () => {
  if (process.listenerCount("SIGTERM") > 0) return;
  flush();
  process.kill(process.pid, "SIGTERM");
});

// A program that is given an environment of its own is measured too.
for (const name of ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"]) {
  const measured = (arg) => {
    if (!arg?.env || arg.env.NODE_OPTIONS?.includes(__dirname)) return arg;
    return { ...arg, env: { ...arg.env, ...settings, NODE_OPTIONS: `--require "${__filename}" ${arg.env.NODE_OPTIONS ?? ""}` } };
  };
  children[name] = new Proxy(children[name], { apply: (start, self, args) => start.apply(self, args.map(measured)) });
}
