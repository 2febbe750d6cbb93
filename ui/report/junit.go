package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/themes"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       float64         `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a case for each criterion, and a failed one for each error that
// stands, so that only a PASS is green.
func JUnit(w io.Writer, s run.State) error {
	table := s.Table()
	suite := junitSuite{Name: oneLine(s.Contract.Title), Time: seconds(s.Worked())}
	suite.Properties = each(append(identity(s), []string{"verdict", string(table.Verdict)}), func(pair []string) junitProperty {
		return junitProperty{pair[0], oneLine(pair[1])}
	})
	for _, row := range table.Rows {
		c := junitCase{Name: oneLine(row.Criterion.ID + " " + wording(row.Criterion)), Class: suite.Name}
		switch {
		case row.Status == evidence.Verified:
		case row.Status == evidence.Deferred && table.Verdict != evidence.Fail:
			c.Skipped = &junitProblem{Message: oneLine(row.Reason)}
			suite.Skipped++
		default:
			text := fmt.Sprintf("Likely cause: %s. %s\n%s", row.Cause, row.Next, detail(row))
			c.Failure = &junitProblem{oneLine(row.Reason), string(row.Status), themes.Visible(text)}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, f := range table.Errors() {
		failure := &junitProblem{Message: describeFinding(f), Type: "finding"}
		suite.Cases = append(suite.Cases, junitCase{Name: oneLine(f.ID + " " + f.Rule), Class: suite.Name, Failure: failure})
		suite.Failures++
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	return err
}
