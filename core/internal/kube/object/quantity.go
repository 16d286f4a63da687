package object

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// ParseQuantity reads an amount such as "500m" or "1.5Gi", in thousandths, rounded away from zero.
func ParseQuantity(text string) (thousandths float64, valid bool) {
	amount := ExactQuantity(strings.Trim(text, " "))
	if amount == nil {
		return 0, false
	}
	amount.Mul(amount, big.NewRat(1000, 1))
	whole, rest := new(big.Int).QuoRem(amount.Num(), amount.Denom(), new(big.Int))
	thousandths, _ = whole.Add(whole, big.NewInt(int64(rest.Sign()))).Float64()
	return thousandths, true
}

// ExactQuantity returns the amount that a text stands for, or nil.
func ExactQuantity(text string) *big.Rat {
	unsigned := text
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		unsigned = text[1:]
	}
	suffix := strings.TrimLeft(unsigned, "0123456789.")
	digits := unsigned[:len(unsigned)-len(suffix)]
	scale, known := unitScale(suffix)
	if text == "" || !known || strings.Count(digits, ".") > 1 {
		return nil
	}
	const mostDigits = 100
	amount, _ := new(big.Rat).SetString("0" + digits[:min(len(digits), mostDigits)])
	if text[0] == '-' {
		amount.Neg(amount)
	}
	return amount.Mul(amount, scale)
}

var (
	decimalUnits = []string{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"}
	binaryUnits  = []string{"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}
)

func unitScale(suffix string) (*big.Rat, bool) {
	var exponent int
	switch decimal, binary := slices.Index(decimalUnits, suffix), slices.Index(binaryUnits, suffix); {
	case decimal >= 0:
		exponent = 3*decimal - 9
	case binary >= 0:
		return big.NewRat(1024<<(10*binary), 1), true
	default:
		var err error
		if exponent, err = strconv.Atoi(suffix[1:]); err != nil || suffix[0] != 'e' && suffix[0] != 'E' {
			return nil, false
		}
	}
	const mostExponent = 100
	return new(big.Rat).SetString("1e" + strconv.Itoa(max(-mostExponent, min(exponent, mostExponent))))
}

// likelyQuantity mends the usual slips in a unit: "512MB", "1 Gi", "2gi", "64K". It returns "" for anything else.
func likelyQuantity(text string) string {
	text = strings.Join(strings.Fields(text), "")
	unit := strings.TrimLeft(text, "0123456789.")
	number := text[:len(text)-len(unit)]
	unit = strings.ToUpper(unit)
	if len(unit) > 1 {
		unit = strings.TrimSuffix(unit, "B")
	}
	switch {
	case number == "" || unit == "" || !slices.Contains(binaryUnits, unit[:1]+"i"):
		return ""
	case unit[1:] == "I":
		return number + unit[:1] + "i"
	case unit == "K":
		return number + "k"
	case text == number+"m":
		return text
	case len(unit) == 1:
		return number + unit
	}
	return ""
}
