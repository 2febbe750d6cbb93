package agents

import (
	"encoding/json"
	"fmt"
	"strings"
)

// schema is JSON Schema as text, because a server writes keys in the order of
// their properties and a Go map has none. Only plain keywords are used, as
// patterns crash some servers.
type schema string

const boolean schema = `{"type":"boolean"}`

type property struct {
	name     string
	schema   schema
	optional bool
}

func required(name string, s schema) property { return property{name: name, schema: s} }

func optional(name string, s schema) property { return property{name, s, true} }

func object(properties ...property) schema {
	var fields, needed []string
	for _, p := range properties {
		fields = append(fields, quoted(p.name)+":"+string(p.schema))
		if !p.optional {
			needed = append(needed, quoted(p.name))
		}
	}
	return schema(`{"type":"object","properties":{` + strings.Join(fields, ",") +
		`},"required":[` + strings.Join(needed, ",") + `],"additionalProperties":false}`)
}

func array(items schema, least, most int) schema {
	return schema(fmt.Sprintf(`{"type":"array","items":%s,"minItems":%d,"maxItems":%d}`, items, least, most))
}

// anyText has no maxLength, which makes a server's grammar large. The cap on the reply bounds it.
const anyText schema = `{"type":"string"}`

// ordinal is a number from 1 to most.
func ordinal(most int) schema {
	return schema(fmt.Sprintf(`{"type":"integer","minimum":1,"maximum":%d}`, most))
}

func enum(values ...string) schema {
	return schema(`{"type":"string","enum":[` + strings.Join(each(values, quoted), ",") + `]}`)
}

func either(a, b schema) schema { return `{"anyOf":[` + a + "," + b + `]}` }

func (s schema) raw() json.RawMessage { return json.RawMessage(s) }

func quoted(s string) string {
	text, _ := json.Marshal(s) // A string always encodes.
	return string(text)
}
