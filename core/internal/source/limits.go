package source

// Limits on input and output. They are the same natively and in WebAssembly.
const (
	MaxFileSize    = 5 << 20   // Helm's limit on one file of a chart
	MaxArchiveSize = 100 << 20 // Helm's limit on an unpacked archive
	MaxOutputSize  = 100 << 20
	MaxYAMLDepth   = 1000
	MaxFolderDepth = 64 // ends a walk through a loop of symbolic links
)
