package finding

// Rules for values that meet another version of their chart.
var (
	MovedKey   = rule("moved-key", Warning, "The chart's new version takes a setting under another key, or in another shape.")
	DroppedKey = rule("dropped-key", Warning, "A setting loses its effect in the chart's new version, and no rewrite was found that keeps it.")
)
