package setup

import (
	"net/url"
	"testing"

	"assay/agents/llm"
)

var (
	toyModel  = llm.Model{Name: Toy, Parameters: 135e6}
	general   = llm.Model{Name: "llama3.1:8b", Parameters: 8e9}
	coder     = llm.Model{Name: "qwen2.5-coder:7b", Parameters: 7e9}
	huge      = llm.Model{Name: "llama3.3:70b", Parameters: 70e9}
	cloud     = llm.Model{Name: "glm:cloud", Parameters: 10e9, Remote: true}
	embedding = llm.Model{Name: "qwen3-embedding:8b", Parameters: 9e9}
	precise   = llm.Model{Name: "qwen2.5-coder:40b-fp16", Parameters: 40e9, Bytes: 80 * gigabyte}
	unsized   = llm.Model{Name: "mine"}
)

func TestPick(t *testing.T) {
	for name, c := range map[string]struct {
		models []llm.Model
		want   llm.Model
	}{
		"a coder beats a larger general model": {[]llm.Model{general, coder, toyModel}, coder},
		"it must fit in memory":                {[]llm.Model{huge, general}, general},
		"by its real size":                     {[]llm.Model{{Name: "coder:8b-fp16", Parameters: 8e9, Bytes: 16 * gigabyte}, general}, general},
		"too large still beats the toy":        {[]llm.Model{huge, toyModel}, huge},
		"unknown size still beats the toy":     {[]llm.Model{toyModel, unsized}, unsized},
		"the toy beats what may not be chosen": {[]llm.Model{cloud, embedding, toyModel}, toyModel},
		"nothing may be chosen":                {[]llm.Model{cloud, embedding}, llm.Model{}},
	} {
		if got, ok := Pick(c.models, 16*gigabyte); got != c.want || ok != (c.want != llm.Model{}) {
			t.Errorf("%s: got %v, %v", name, got, ok)
		}
	}
}

func TestStrongerClimbsOneLocalRungAtATime(t *testing.T) {
	models := []llm.Model{huge, cloud, coder, embedding, general, toyModel, unsized}
	for from, want := range map[llm.Model]llm.Model{toyModel: general, general: coder, coder: huge, precise: {}, huge: {}, unsized: {}} {
		if got, _ := Stronger(append(models, precise), from, 64*gigabyte); got != want {
			t.Errorf("above %s: got %q", from.Name, got.Name)
		}
	}
}

func TestThisMachinesMemoryDoesNotBoundAnothers(t *testing.T) {
	if here, there := Memory(&url.URL{Host: "localhost:1"}), Memory(&url.URL{Host: "box.invalid"}); here < gigabyte || here >= there {
		t.Errorf("here %d, there %d", here, there)
	}
}

func TestRecommend(t *testing.T) {
	for _, c := range []struct {
		machine  machine
		version  string
		maxBytes int64
		want     string
	}{
		{machine{4 * gigabyte, 8}, "", 0, smallCoder.name},
		{machine{64 * gigabyte, 2}, "", 0, smallCoder.name},
		{machine{64 * gigabyte, 8}, "0.13.0", 0, smallCoder.name},
		{machine{16 * gigabyte, 8}, "0.40.4", 0, "qwen3.5:9b"},
		{machine{64 * gigabyte, 8}, "", 0, "qwen3.6:35b"},
		{machine{64 * gigabyte, 8}, "", firstDownloadBytes, "qwen3.5:4b"},
	} {
		if got := recommend(c.machine, c.version, c.maxBytes).name; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
