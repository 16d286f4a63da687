package helm

// UserValues gives what a job's files and flags say, merged, without the chart's defaults.
func UserValues(job Job) map[string]any { return (&Result{Job: job}).userValues() }

// Overlay merges later values over earlier ones, as Helm does with two files. It changes neither.
func Overlay(earlier, later map[string]any) map[string]any { return overlay(earlier, later) }
