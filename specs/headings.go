package specs

import (
	"strings"
	"sync"
	"unicode"
)

// topic is what a section is about, going by its heading.
type topic int

const (
	// topicOther takes the topic of the section around it.
	topicOther topic = iota
	topicContext
	topicGoal
	topicRequirements
	topicCriteria
	topicExclusions
	topicMetrics
	topicInterfaces
	topicSettings
	topicLiterals
	topicReplaces
	topicAssumed
	topicQuestions
	topicObligations
	topicNotes
	topicChores
	topicBoilerplate
	topicRemoved
	topicExpected
	topicUnchanged
)

// contextPrefix marks a heading whose section is context whatever else it says.
const contextPrefix = "Context: "

const (
	criteriaNames = "acceptance criteria|acceptance criterion|acceptance scenarios|acceptance scenario|acceptance tests|" +
		"critérios de aceitação|critérios de aceite|critério de aceitação|critério de aceite|criterios de aceitacao|criterios de aceite|" +
		"criterios de aceptación|criterios de aceptacion|criterio de aceptación|akzeptanzkriterien|abnahmekriterien|critères d acceptation|" +
		"验收标准|验收条件|验收准则|验收场景|驗收標準|驗收條件|接受标准|受け入れ条件|受け入れ基準|受入条件|受入基準|受入れ条件|受入れ基準|受け入れシナリオ"
	exclusionNames = "out of scope|not in scope|non goals|non goal|nongoals|fora de escopo|fora do escopo|fora do âmbito|não objetivos|" +
		"fuera de alcance|fuera del alcance|nicht im umfang|nicht im scope|nicht ziele|außerhalb des umfangs|hors périmètre|" +
		"范围外|范围之外|不在范围|非目标|超出范围|範圍外|非目標|スコープ外|対象外|範囲外|やらないこと"
)

// topicsByName holds the headings that mean a topic when they say nothing else.
var topicsByName = sync.OnceValue(func() map[string]topic {
	byName := map[string]topic{}
	for t, names := range map[topic]string{
		topicCriteria:   criteriaNames + "|acceptance|criteria|ac|acs|done when|acceptance checklist|conditions of satisfaction|完了条件|验收",
		topicExclusions: exclusionNames + "|exclusions|excluded|not included|do not build|won t do|abgrenzung|exclusiones",
		topicGoal: "goal|purpose|summary|description|introduction|overview|objective|product summary|why|" +
			"objetivo|descrição|descripción|resumo|resumen|beschreibung|ziel|目标|概述|描述|概要|目的",
		topicRequirements: "build|what to build|requirements|functional requirements|non functional requirements|nonfunctional requirements|in scope|" +
			"deliverables|files|requisitos|requisitos funcionais|requisitos funcionales|anforderungen|需求|功能需求|要件|機能要件",
		topicMetrics:     "success metrics|success criteria|measurable outcomes|metrics",
		topicInterfaces:  "interfaces|interface|endpoints",
		topicSettings:    "configuration|settings|environment variables",
		topicLiterals:    "literals",
		topicReplaces:    "replaces tests|replaces test|replaced tests",
		topicAssumed:     "assumptions made",
		topicQuestions:   "open questions|unresolved questions|perguntas em aberto|preguntas abiertas|offene fragen",
		topicObligations: "edge cases|constraints|restrições|restricciones|einschränkungen|约束|制約",
		topicNotes:       "note|notes|notas|notizen|备注|備考",
		topicChores:      "definition of done|dod|references|dependencies|related|related tasks|definição de pronto|definición de hecho",
		topicContext: "environment|reproduction|reproduction steps|repro|repro steps|steps to reproduce|how to reproduce|to reproduce|actual behavior|actual behaviour|actual result|" +
			"additional context|additional information|more information|stack trace|workaround|root cause|proposed solution|implementation plan|implementation details|" +
			"your environment|environment details|system information|system info|screenshots|relevant logs|relevant log output|version information|" +
			"alternatives considered|possible solution|suggested fix|related issues|" +
			"implementation hints|technical details|see also|motivation|rationale|background|context|tasks|subtasks|tasks subtasks|current behavior|current behaviour|key entities|tarefas|tareas|aufgaben|任务|タスク",
		topicBoilerplate: "documents read|execution flow|quick guidelines|review acceptance checklist|execution status",
		topicRemoved:     "removed requirements|renamed requirements",
		topicExpected:    "expected behavior|expected behaviour",
		topicUnchanged:   "unchanged behavior|unchanged behaviour",
	} {
		for name := range strings.SplitSeq(names, "|") {
			byName[name] = t
		}
	}
	return byName
})

var (
	aside = pattern(`[(（][^()（）]*[)）]`)
	// remarkKind tells "Design notes" from "Listing notes", which may be what is built.
	remarkKind = pattern(`^(?:technical|tech|implementation|dev|developer|design|additional|other|general|further|extra|testing|qa) notes$`)
)

// namedTopic is the topic of a heading that is only a known name, numbering,
// decoration and asides apart.
func namedTopic(heading string) topic {
	if strings.ContainsAny(heading, "(（") {
		heading = aside().ReplaceAllString(heading, " ")
	}
	name := strings.TrimFunc(phrase(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	if name == "ac" && strings.ContainsFunc(heading, unicode.IsDigit) {
		return topicOther
	}
	if remarkKind().MatchString(name) {
		return topicNotes
	}
	return topicsByName()[name]
}

// topicOf also knows a criteria or exclusions heading with other words around it.
func topicOf(heading string) topic {
	if strings.HasPrefix(heading+" ", contextPrefix) {
		return topicContext
	}
	if t := namedTopic(heading); t != topicOther || criterionHeading().MatchString(heading) || requirementHeading().MatchString(heading) && !endsInCriteria(heading) {
		return t
	}
	said := phrase(prose(heading))
	switch {
	case holdsName(said, exclusionNames):
		return topicExclusions
	case holdsName(said, criteriaNames) && !mentions(said, "mapping|coverage|traceability|verification|status|results"):
		return topicCriteria
	}
	return topicOther
}

func endsInCriteria(heading string) bool {
	cut := strings.LastIndexAny(heading, ":-—–")
	return cut >= 0 && namedTopic(heading[cut:]) == topicCriteria
}

// holdsName matches on word boundaries, except in scripts that have none.
func holdsName(said, names string) bool {
	for name := range strings.SplitSeq(names, "|") {
		if name[0] < unicode.MaxASCII {
			name = " " + name + " "
		}
		if strings.Contains(said, name) {
			return true
		}
	}
	return false
}

var (
	// criterionHeading heads one criterion, and requirementHeading a group of them.
	criterionHeading   = pattern(`(?i)^[^\pL\pN]*(?:(?:AC|CA|AK|N?FR)[- _#]?\d|(?:scenario|cenário|escenario|szenario|场景|シナリオ)(?: outline)?\s*[\d.]*\s*(?:[:：—–-]|$))`)
	requirementHeading = pattern(`(?i)^[^\pL\pN]*(?:requirement|user story|requisito|anforderung|需求|要件|US-)\s*(?:\d|[:：]\s*\S)`)
	boldLine           = pattern(`^[^\pL\pN\s*_|>#-]*\s*(?:\*\*([^*]+)\*\*|__([^_]+)__)\s*(?:\*?\([^()]*\)\*?)?\s*[:：]?$`)
	wikiHeading        = pattern(`^h[1-6]\.\s+`)
)

const maxLabelBytes = 200

// labelOf reads a line that stands for a heading: all of it bold, or a known name.
func labelOf(line string) (string, bool) {
	line = strings.TrimSpace(line)
	if line == "" || len(line) > maxLabelBytes || strings.ContainsAny(line[:1], "`|>~<") {
		return "", false
	}
	if match := boldLine().FindStringSubmatch(line); match != nil {
		return strings.TrimRight(match[1]+match[2], ":： "), true
	}
	label := strings.Trim(wikiHeading().ReplaceAllString(line, ""), "#*_:： \t")
	t := namedTopic(label)
	marked := label != line || !unicode.IsLower([]rune(line)[0]) || t == topicCriteria && strings.Contains(line, " ")
	return label, t != topicOther && marked && !strings.HasSuffix(label, ".")
}
