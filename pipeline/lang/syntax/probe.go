package syntax

// ProbeMark begins a line of arguments. Code has it in halves, so that a runner which quotes that code does not print it.
var ProbeMark = [2]string{"assay-", "called-with: "}

// ProbeWidth is how many characters of each value are printed.
const ProbeWidth = 80
