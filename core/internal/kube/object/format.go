package object

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"leadline/core/internal/source"
)

// HasFormat checks the string formats of definitions. It errs towards yes, and takes any format that it does not know.
func HasFormat(text, format string) bool {
	var err error
	switch format {
	case "byte":
		_, err = base64.StdEncoding.DecodeString(text)
		return err == nil && text != "" && !strings.ContainsAny(text, "\r\n")
	case "date":
		_, err = time.Parse(time.DateOnly, text)
	case "date-time", "datetime":
		date, clock, _ := strings.Cut(strings.ToUpper(text), "T")
		return HasFormat(date, "date") && strings.Count(clock, ":") >= 2 && strings.ContainsAny(clock, "Z+-")
	case "duration":
		_, err = ParseDuration(text)
	case "email":
		return strings.Contains(text, "@")
	case "hostname":
		dot := strings.LastIndexByte(text, '.')
		return !strings.ContainsAny(text, " _/:*@,") && !strings.Contains("."+text+".", "..") && text[0] != '-' &&
			(dot < 0 || !strings.ContainsAny(text[dot:], "-0123456789"))
	case "uri":
		_, err = url.ParseRequestURI(text)
	case "ipv4":
		return ParseIP(text).IsValid() && strings.Contains(text, ".")
	case "ipv6":
		return ParseIP(text).IsValid() && strings.Contains(text, ":")
	case "cidr":
		return ParseCIDR(text).IsValid()
	case "uuid":
		digits := strings.ReplaceAll(text, "-", "")
		return len(digits) == 32 && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	return err == nil
}

// ParseDuration reads Go's notation, or else adds up each whole number with a known unit, as in "1 day 2h".
func ParseDuration(text string) (time.Duration, error) {
	total, err := time.ParseDuration(text)
	if err == nil {
		return total, nil
	}
	for _, part := range durationPart().FindAllStringSubmatch(strings.ToLower(text), -1) {
		count, _ := strconv.Atoi(part[1])
		for _, unit := range durationUnits {
			if slices.Contains(unit.short, part[2]) || strings.HasPrefix(part[2], unit.stem) {
				total, err = total+time.Duration(count)*unit.length, nil
			}
		}
	}
	return total, err
}

var durationPart = source.Pattern(`(\d+)\s*([a-zµ]+)`)

var durationUnits = []struct {
	length time.Duration
	stem   string
	short  []string
}{
	{time.Nanosecond, "nano", []string{"ns"}}, {time.Microsecond, "micro", []string{"us", "µs"}}, {time.Millisecond, "milli", []string{"ms"}},
	{time.Second, "sec", []string{"s"}}, {time.Minute, "min", []string{"m"}}, {time.Hour, "hour", []string{"h", "hr"}},
	{24 * time.Hour, "day", []string{"d"}}, {7 * 24 * time.Hour, "week", []string{"w", "wk"}},
}

// ParseIP reads an address as Kubernetes does, which takes leading zeros. The result is not valid for other text.
func ParseIP(text string) netip.Addr {
	if !strings.Contains(text, ":") {
		parts := strings.Split(text, ".")
		for i, part := range parts {
			parts[i] = withoutLeadingZeros(part)
		}
		text = strings.Join(parts, ".")
	}
	address, err := netip.ParseAddr(text)
	if err != nil || address.Zone() != "" {
		return netip.Addr{}
	}
	return address
}

// ParseCIDR reads a range of addresses, likewise.
func ParseCIDR(text string) netip.Prefix {
	address, bits, _ := strings.Cut(text, "/")
	prefix, _ := netip.ParsePrefix(ParseIP(address).String() + "/" + withoutLeadingZeros(bits))
	return prefix
}

func withoutLeadingZeros(digits string) string {
	for len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}
