package source

// The libraries' readings, which define what the quick ones must give.
var (
	DecodeFully = decodeFully
	ParseFully  = parseFully
)
