package deploy

// Secret is a value that a controller copies out of a Secret, to a place where nothing shows what it is.
type Secret struct {
	// Key is the one that it stands at, and Word the value with what touches it there.
	Key, Value, Word string
}

// NoteSecret is for a value that the reports of this request must not show.
func (s *Session) NoteSecret(secret Secret) {
	if s.Kept != nil {
		s.Kept.secrets.Store(secret, nil)
	}
}

// Secrets visits those that have been noted so far.
func (s *Session) Secrets(visit func(key, value, word string)) {
	if s.Kept != nil {
		for noted := range s.Kept.secrets.Range {
			visit(noted.(Secret).Key, noted.(Secret).Value, noted.(Secret).Word)
		}
	}
}
