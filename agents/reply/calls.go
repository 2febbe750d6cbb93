package reply

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/agents/edit"
	"assay/agents/llm"
)

// Tools are the verbs, for a model that calls tools.
var Tools = []llm.Tool{
	tool("read", `Show a file. "part" is a declaration's name, or lines such as 10-40.`, []string{"path"}, "part"),
	tool("search", "List the lines of the project that hold a text, or use a name.", []string{"text"}),
	tool("edit", `Replace "old", which must occur once in the file, with "new".`, []string{"path", "old", "new"}),
	tool("write", "Write a whole file, or whole declarations of it; the others are kept.", []string{"path", "content"}),
	tool("rename", "Change a name as a whole word, in all code, tests and docs.", []string{"old", "new"}),
	tool("run", "Run a shell command on a throwaway copy, with no network.", []string{"command"}),
	tool("done", "Say that the change is complete.", nil),
	tool("cannot", "Give up, when it cannot be done honestly.", []string{"reason"}),
}

func tool(name, description string, required []string, optional ...string) llm.Tool {
	var properties []string
	for _, parameter := range slices.Concat(required, optional) {
		properties = append(properties, `"`+parameter+`":{"type":"string"}`)
	}
	needed, _ := json.Marshal(append([]string{}, required...)) // Strings always encode.
	return llm.Tool{Name: name, Description: description,
		Parameters: json.RawMessage(`{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":` + string(needed) + `}`)}
}

type arguments struct {
	Path, Part, Text, Old, Command, Reason string
	// An empty text is an answer, and a missing one is none.
	New, Content *string
}

// Call reads a call of one of the Tools.
func Call(call llm.ToolCall) Action {
	var a arguments
	if err := json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &a); err != nil {
		return malformed("the arguments of " + call.Name + " must be a JSON object of strings")
	}
	switch name := call.Name; {
	case name == "read" && a.Path != "":
		return reading(a.Path, strings.TrimSpace(a.Part))
	case name == "search" && a.Text != "":
		return Action{Verb: Search, Text: a.Text}
	case name == "edit" && a.Path != "" && a.Old != "" && a.New != nil:
		return editing(edit.Edit{Kind: edit.Replace, Path: a.Path, Old: a.Old, Text: *a.New, Inline: true})
	case name == "write" && a.Path != "" && a.Content != nil:
		return editing(edit.Edit{Kind: edit.Write, Path: a.Path, Text: strings.TrimSuffix(*a.Content, "\n") + "\n"})
	case name == "rename" && a.Old != "" && a.New != nil:
		return Action{Verb: Rename, Name: a.Old, Text: *a.New}
	case name == "run" && a.Command != "":
		return Action{Verb: Run, Text: a.Command}
	case name == "done":
		return Action{Verb: Done}
	case name == "cannot":
		return Action{Verb: Cannot, Text: cmp.Or(a.Reason, "it gave no reason")}
	}
	var names []string
	for _, t := range Tools {
		if names = append(names, t.Name); t.Name == call.Name {
			return malformed(t.Name + " lacks an argument; it takes " + string(t.Parameters))
		}
	}
	return malformed("there is no tool " + call.Name + "; there are " + strings.Join(names, ", "))
}

var (
	jsonCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:\\A|<tool_call>|(?m:^```\\w*\n))\\s*\\[?\\s*(\\{\\s*\"name\")")
	})
	taggedCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?sm)^(?:<tool_call>\s*)?<function=(\w+)>(.*?)</function>`)
	})
	taggedOperand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<parameter=(\w+)>\n?(.*?)\n?</parameter>`) })
)

// printedCalls reads the tool calls that a server left in the text, as JSON or as tags.
func printedCalls(text string) []Action {
	var actions []Action
	for _, at := range jsonCall().FindAllStringSubmatchIndex(text, -1) {
		var printed struct {
			Name                  string
			Arguments, Parameters json.RawMessage
		}
		err := json.NewDecoder(strings.NewReader(text[at[2]:])).Decode(&printed)
		given := string(printed.Arguments) + string(printed.Parameters)
		if err != nil && strings.HasPrefix(text[at[0]:], "<tool_call>") {
			actions = append(actions, malformed("the tool call is not JSON: "+err.Error()))
		} else if err == nil && given != "" && !strings.Contains(text[:at[0]], "FILE:") {
			// Some models give the arguments as a string of JSON.
			_ = json.Unmarshal([]byte(given), &given)
			actions = append(actions, Call(llm.ToolCall{Name: printed.Name, Arguments: given}))
		}
	}
	for _, found := range taggedCall().FindAllStringSubmatch(text, -1) {
		var fields []string
		for _, operand := range taggedOperand().FindAllStringSubmatch(found[2], -1) {
			value, _ := json.Marshal(operand[2]) // A string always encodes.
			fields = append(fields, `"`+operand[1]+`":`+string(value))
		}
		actions = append(actions, Call(llm.ToolCall{Name: found[1], Arguments: "{" + strings.Join(fields, ",") + "}"}))
	}
	return actions
}
