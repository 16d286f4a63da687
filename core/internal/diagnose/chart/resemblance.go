package chart

import (
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// resemblance says how well some values agree with a chart's defaults in their keys and shapes. It tells the repair of a
// broken file that the person meant from others that parse too.
func resemblance(values *source.Node, chart *helm.Chart) (score int) {
	for _, entry := range values.Entries() {
		score += entryResemblance(entry, chart.Defaults)
		for _, subchart := range chart.Subcharts {
			if subchart.Metadata.Name == entry.Name {
				score += 2 + resemblance(entry, subchart)
			}
		}
	}
	return score
}

func entryResemblance(entry *source.Node, defaults map[string]any) int {
	standard, isDeclared := defaults[entry.Name]
	inner, wantsMap := standard.(map[string]any)
	_, wantsList := standard.([]any)
	switch {
	case !isDeclared:
		return -min(1, len(defaults))
	case standard == nil || entry.Kind == source.Alias:
		return 1
	case entry.IsEmpty():
		return 0
	case wantsMap != (entry.Kind == source.Map) || wantsList != (entry.Kind == source.List):
		return -1
	}
	score := 1
	for _, child := range entry.Entries() {
		score += entryResemblance(child, inner)
	}
	return score
}
