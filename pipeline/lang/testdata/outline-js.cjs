// Prints, as JSON, what node's own copy of acorn finds in each file that is named. Needs --expose-internals.
const fs = require("node:fs");
const acorn = require("internal/deps/acorn/acorn/dist/acorn");

const lines = (node) => `${node.loc.start.line}-${node.loc.end.line}`;
const params = (fn) => fn.params.map((p) => (p.left ?? p.argument ?? p).name ?? "_").join();
const kinds = { FunctionDeclaration: "function", FunctionExpression: "function", ArrowFunctionExpression: "function", ClassDeclaration: "type", ClassExpression: "type" };

function* declared(name, value, at) {
  const kind = kinds[value?.type] ?? "value";
  yield kind === "function" ? `function ${name}(${params(value)}) ${at}` : `${kind} ${name} ${at}`;
  for (const member of kind === "type" ? value.body.body : []) {
    if (member.type === "MethodDefinition" && !member.computed && member.key.name) {
      const mark = member.key.type === "PrivateIdentifier" ? "#" : "";
      yield `method ${name}.${mark}${member.key.name}(${params(member.value)}) ${lines(member)}`;
    }
  }
}

function* facts(program) {
  for (const statement of program.body.filter((s) => s.type !== "EmptyStatement")) {
    const node = statement.declaration ?? statement;
    yield `statement ${lines(statement)}`;
    if (node.source?.value) yield `import ${node.source.value}`;
    if (node.id && kinds[node.type]) yield* declared(node.id.name, node, lines(statement));
    for (const { id, init } of node.declarations ?? []) {
      const call = init?.object ?? init;
      if (call?.callee?.name === "require" && call.arguments[0].value) yield `import ${call.arguments[0].value}`;
      else if (id.name) yield* declared(id.name, init, lines(statement));
    }
  }
}

const found = {};
for (const name of fs.readFileSync(0, "utf8").split("\n")) {
  for (const sourceType of ["module", "script"]) {
    try {
      found[name] ??= [...facts(acorn.parse(fs.readFileSync(name, "utf8"), { ecmaVersion: "latest", locations: true, sourceType }))];
    } catch {}
  }
}
console.log(JSON.stringify(found));
