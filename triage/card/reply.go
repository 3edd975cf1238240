package card

// Reply is a model's move and its words, after the rule checks. The zero value changes nothing.
type Reply struct {
	Taken      bool    // the move is the draft; otherwise it is only offered
	Purpose    Purpose // empty to say nothing
	Confidence Confidence
	Reason     string // for the maintainer

	Body   string   // the whole comment, as Markdown; empty keeps the template's
	Asked  []string // the fields that it asks for
	Source string   // the file that its answer comes from

	Summary string // the lead of the brief or the escalation
}
