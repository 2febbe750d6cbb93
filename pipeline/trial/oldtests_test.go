package trial

import (
	"testing"

	"assay/worktree/patch"
)

func TestInlineTestsAreJudgedByWhetherTheyStillHold(t *testing.T) {
	weaken := edit{"src/half.rs", "assert_eq!(half(8), 4)", "assert!(half(8) > 0)"}
	newProject(t, "cargo --version", []patch.File{
		{Path: ".gitignore", Text: "Cargo.lock\n"},
		{Path: "Cargo.toml", Text: "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[lib]\ndoctest = false\n"},
		{Path: "src/lib.rs", Text: "pub mod half;\n"},
		{Path: "src/half.rs", Text: "pub fn half(n: u32) -> u32 {\n    n / 2\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n" +
			"    #[test]\n    fn halves() {\n        assert_eq!(half(8), 4);\n    }\n}\n"},
	}).measure(t, []change{
		{name: "still holds", edits: []edit{weaken, {"src/half.rs", "n / 2", "n >> 1"}}, want: []string{"note test-changed tests::halves"}},
		{name: "hides a change", edits: []edit{weaken, {"src/half.rs", "n / 2", "n / 4"}}, want: []string{"error test-changed tests::halves"}},
	})
}

func TestTestsWithComputedTitlesOrThatNeverPassAreJudgedToo(t *testing.T) {
	weaken := edit{"half.test.js", "assert.equal(half(2 * n), n)", "assert.ok(half(2 * n))"}
	newProject(t, "node --version", []patch.File{
		{Path: "package.json", Text: `{"type": "module", "scripts": {"test": "node --test"}}`},
		{Path: "half.js", Text: "export const half = (n) => n / 2;\n"},
		{Path: "half.test.js", Text: "import assert from 'node:assert';\nimport test from 'node:test';\nimport { half } from './half.js';\n\n" +
			"for (const n of [1, 2]) {\n  test(`gives ${n}`, () => {\n    assert.equal(half(2 * n), n);\n  });\n}\n\n" +
			"test('elsewhere', { skip: true }, () => {\n  assert.equal(half(6), 3);\n});\n"},
	}).measure(t, []change{
		{name: "still holds", edits: []edit{weaken}, want: []string{"note test-changed gives"}},
		{name: "hides a change", edits: []edit{weaken, {"half.js", "n / 2", "n"}}, want: []string{"error test-changed gives"}},
		{name: "runs on neither side", edits: []edit{{"half.test.js", "(6), 3", "(8), 4"}}, want: []string{"note test-changed elsewhere"}},
	})
}
