// Prints, as JSON, what the TypeScript compiler finds in each file that is named.
const fs = require("node:fs");
const ts = require(process.env.ASSAY_TEST_NODE_MODULES + "/typescript");

function* facts(file) {
  const line = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
  const lines = (node) => `${line(node.getStart(file))}-${line(node.end)}`;
  const callable = (kind, name, node, at) =>
    `${node.body ? "" : "overload "}${kind} ${name}(${node.parameters.map((p) => p.name.text ?? "_")}) ${lines(at)}`;
  for (const node of file.statements.filter((s) => !ts.isEmptyStatement(s))) {
    const name = node.name?.text;
    yield `statement ${lines(node)}`;
    if (node.moduleSpecifier) yield `import ${node.moduleSpecifier.text}`;
    if (name && ts.isFunctionDeclaration(node)) yield callable("function", name, node, node);
    if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) yield `type-only type ${name} ${lines(node)}`;
    if (name && (ts.isClassDeclaration(node) || ts.isEnumDeclaration(node))) yield `type ${name} ${lines(node)}`;
    for (const member of name && ts.isClassDeclaration(node) ? node.members : []) {
      const own = ts.isConstructorDeclaration(member) ? "constructor" : member.name?.escapedText && member.name.text;
      if (own && member.parameters) yield callable("method", `${name}.${own}`, member, member);
    }
    for (const { name, initializer } of node.declarationList?.declarations ?? []) {
      const value = initializer?.type && initializer.expression?.parameters ? initializer.expression : initializer;
      if (!name.text || value && (ts.isClassExpression(value) || value.getText(file).startsWith("require("))) continue;
      yield value?.parameters ? callable("function", name.text, value, node) : `value ${name.text} ${lines(node)}`;
    }
  }
}

const found = {};
for (const name of fs.readFileSync(0, "utf8").split("\n")) {
  const file = ts.createSourceFile(name, fs.readFileSync(name, "utf8"), ts.ScriptTarget.Latest);
  if (file.parseDiagnostics.length === 0) found[name] = [...facts(file)];
}
console.log(JSON.stringify(found));
