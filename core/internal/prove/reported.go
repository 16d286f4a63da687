package prove

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
)

// Reported is the part of a check's findings that the person is told of.
type Reported struct {
	Findings     []*finding.Finding
	Fingerprints []string
	Reaches      []Reach
	// Outline has the verdicts that these findings give.
	Outline []deploy.Branch
	// Known counts those that the baseline holds, Old those that the base has too, and Excluded those in excluded files.
	Known, Old, Excluded int
}

// Reported leaves out the findings that the person has set aside. A known warning that has become an error is new.
func (p *Prover) Reported() (reported Reported) {
	reported.Outline = p.Result.Outline()
	reaches := Reaches(p.Result.Findings, reported.Outline)
	for i, fingerprint := range Fingerprints(p.Session, p.Result.Findings) {
		found := p.Result.Findings[i]
		known, cause := p.Session.Setup.Known[fingerprint], found.Cause.Outermost()
		switch isOurs := found.Rule == finding.Config || found.Rule == finding.IdleFlag; {
		case !isOurs && !cause.IsZero() && p.Session.Request.Excluding(cause.File.Name) != "":
			reported.Excluded++
		case !isOurs && known.IsOld && known.Covers(found, reaches[i].Routes):
			reported.Old++
		case !isOurs && known.Covers(found, reaches[i].Routes):
			reported.Known++
		default:
			reported.Findings, reported.Fingerprints = append(reported.Findings, found), append(reported.Fingerprints, fingerprint)
			reported.Reaches = append(reported.Reaches, reaches[i])
		}
	}
	gravest := map[string]finding.Severity{}
	for i, found := range slices.Backward(reported.Findings) {
		for _, route := range reported.Reaches[i].Routes {
			gravest[route] = found.Severity
		}
	}
	for i, branch := range reported.Outline {
		reported.Outline[i].Gravest = gravest[branch.Route]
	}
	return reported
}

// Fingerprints are the same in whichever folder of the repository a request is made.
func Fingerprints(session *deploy.Session, findings []*finding.Finding) []string {
	return finding.Fingerprints(findings, session.FromHome)
}
