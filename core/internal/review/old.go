package review

import (
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// setOldAside has a session know the findings that the earlier state has too, as it does those of a baseline.
func (p *Pair) setOldAside(session *deploy.Session) {
	before, after := p.Before.Result, p.After.Result
	reaches, own := prove.Reaches(before.Findings, before.Outline()), prove.Fingerprints(session, after.Findings)
	known, taken := map[string]deploy.Known{}, map[int]bool{}
	for _, mayHaveMoved := range []bool{false, true} {
		olds := map[finding.Key][]int{}
		for i, found := range before.Findings {
			if key := p.Before.keyOf(found, p.After, mayHaveMoved); !taken[i] {
				olds[key] = append(olds[key], i)
			}
		}
		for i, found := range after.Findings {
			if key := p.After.keyOf(found, p.Before, mayHaveMoved); !known[own[i]].IsOld && len(olds[key]) > 0 {
				old := olds[key][0]
				olds[key], taken[old] = olds[key][1:], true
				known[own[i]] = deploy.Known{Severity: before.Findings[old].Severity, Routes: reaches[old].Routes, IsOld: true}
			}
		}
	}
	for fingerprint, saved := range session.Setup.Known {
		if !known[fingerprint].IsOld {
			known[fingerprint] = saved
		}
	}
	session.Setup.Known = known
}

var (
	index    = source.Pattern(`\[\d+\]|\.\d+\b`)
	ofObject = source.Pattern(`^\w+/[^:]`)
)

// keyOf tells an error from another on the same field by its line: a wrong value in place of a wrong one is new. For one
// that may have moved, it leaves out the places in lists, and the file where that has gone or the object has a name.
func (s *State) keyOf(found *finding.Finding, other *State, mayHaveMoved bool) finding.Key {
	key := found.Key()
	if key.File = s.nameOf(key.File); mayHaveMoved {
		if key.Subject = index().ReplaceAllString(key.Subject, ""); other.file(key.File) == nil || ofObject().MatchString(key.Subject) {
			key.File = ""
		}
	}
	if at := found.Cause.Outermost(); (found.Severity == finding.Error || mayHaveMoved) && !at.IsZero() && !at.File.IsArchive() {
		line, _, _ := strings.Cut(at.File.Line(at.Line()).Text(), " #")
		key.Subject += "\n" + strings.TrimLeft(strings.TrimSpace(line), "- ")
	}
	return key
}
