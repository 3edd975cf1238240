package conversation

// SaysSolved reports whether a comment, read by itself, says that the problem is solved.
func SaysSolved(comment string) bool { return solvedAfter(false, comment) }

// SaysUnsolved reports whether a comment says that the problem is still there.
func SaysUnsolved(comment string) bool { return !solvedAfter(true, comment) }

// Stopped reports whether the participant whose turn it is has asked docket to stop.
func (s *State) Stopped() bool { return s.Current().stage >= stopped }
