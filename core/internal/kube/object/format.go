package object

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// hasFormat checks the string formats of definitions. It errs towards yes, and takes any format that it does not know.
func hasFormat(text, format string) bool {
	var err error
	switch format {
	case "byte":
		_, err = base64.StdEncoding.DecodeString(text)
	case "date":
		_, err = time.Parse(time.DateOnly, text)
	case "date-time", "datetime":
		date, clock, _ := strings.Cut(strings.ToUpper(text), "T")
		return hasFormat(date, "date") && strings.Count(clock, ":") >= 2 && strings.ContainsAny(clock, "Z+-")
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
