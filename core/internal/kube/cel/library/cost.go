package library

import (
	"math"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// prices gives the server's cost for each call that does not cost 1 and that the language does not price itself.
type prices struct{}

// What one character of a text, and of a pattern, costs.
const (
	perCharacter = 0.1
	perPattern   = 0.25
)

// shortestFormat is the length of pattern that the server charges for its cheapest named format.
const shortestFormat = 30

func (prices) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	var price float64
	switch function {
	case "isSorted", "sum", "min", "max", "indexOf", "lastIndexOf":
		price = traversal(args[0])
	case "url", "quantity", "isQuantity", "semver", "isSemver", "lowerAscii", "upperAscii", "substring", "trim":
		price = size(args[0]) * perCharacter
	case "replace", "split":
		price = size(args[0]) * 2 * perCharacter
	case "join":
		price = size(result) * 2 * perCharacter
	case "find", "findAll":
		price = match(size(args[0]), size(args[1]))
	case "validate":
		price = match(size(args[1]), shortestFormat)
	default:
		return nil
	}
	return new(uint64(math.Ceil(price)))
}

func match(text, pattern float64) float64 {
	return math.Ceil((1+text)*perCharacter) * math.Ceil(pattern*perPattern)
}

func size(value ref.Val) float64 {
	if sized, isSized := value.(traits.Sizer); isSized {
		return float64(sized.Size().(types.Int))
	}
	return 1
}

func traversal(value ref.Val) (price float64) {
	switch value := value.(type) {
	case types.String, types.Bytes:
		return math.Floor(size(value) * perCharacter)
	case traits.Lister:
		for _, item := range Items(value) {
			price += traversal(item)
		}
	case traits.Mapper:
		for _, key := range Items(value) {
			price += traversal(key) + traversal(value.Get(key))
		}
	default:
		return 1
	}
	return price
}
