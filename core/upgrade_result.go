package core

// Upgrade is the result of carrying values to another version of their chart. Its report has a finding on each setting
// that is affected, in the files as they are. Those that Changes carries have a fix.
type Upgrade struct {
	Report
	Changes []Change `json:"changes"`
	// Defaults are those that differ between the versions, and alter the output under these values.
	Defaults []ChangedDefault `json:"defaults"`
	// Complete is set if Changes leaves nothing to the person.
	Complete bool `json:"complete"`
}

// ChangedDefault is a default that differs between two versions of a chart.
type ChangedDefault struct {
	Path string `json:"path"`
	// Before or After is null where that version has none.
	Before any `json:"before"`
	After  any `json:"after"`
	// Origin is its place in the new version.
	Origin Range `json:"origin"`
	// Effect says what it does to the objects.
	Effect string `json:"effect"`
}
