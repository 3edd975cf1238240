package conversation

// SaysSolved reports whether a comment, read by itself, says that the problem is solved.
func SaysSolved(comment string) bool { return solvedAfter(false, comment) }

// CastsDoubt reports whether a comment says or hints that something is still wrong.
func CastsDoubt(comment string) bool {
	for _, cues := range opening(comment, maxSolvedText) {
		if cues.Has(persists | doubts) {
			return true
		}
	}
	return false
}

// Stopped reports whether the participant whose turn it is has asked docket to stop.
func (s *State) Stopped() bool { return s.Current().stage >= stopped }
