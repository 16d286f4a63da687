package update

import (
	"encoding/base64"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/rules"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// filled is a value that the server gives a field. An apply that does not write the field leaves it alone.
type filled struct{ value any }

// blank is a null in a map, which one way to apply takes for a zero, and another for no entry.
type blank struct{ zero any }

// amount is a quantity, which equals the same in other units.
type amount struct {
	thousandths float64
	text        string
}

func plain(value any) any {
	switch value := value.(type) {
	case filled:
		return value.value
	case blank:
		return value.zero
	}
	return value
}

func isFilled(value any) bool {
	_, is := value.(filled)
	return is
}

func isAbsent(value any) bool {
	_, isBlank := value.(blank)
	return isBlank || value == nil
}

func isWritten(value any) bool { return value != nil && !isFilled(value) }

func text(value any) string {
	text, _ := plain(value).(string)
	return text
}

func items(value any) []any {
	items, _ := plain(value).([]any)
	return items
}

func entries(value any) map[string]any {
	entries, _ := plain(value).(map[string]any)
	return entries
}

// hold returns a copy of an object as the server holds it. It has the defaults, and each map, list and struct that
// is no pointer, however empty. It lacks unknown fields, and zeros that the server cannot tell from none.
func (u *update) hold(data any, as *schema.Type) map[string]any {
	written, held := entries(data), map[string]any{}
	for _, field := range as.Fields() {
		value, form := written[field.Name], field.Type().Form
		isZero := value == "" || value == 0.0 || value == false
		// A definition's schemas are large, and may change freely.
		if field.Name == "openAPIV3Schema" || rules.IsDropped(u.version, as, field.Name) {
			continue
		}
		if value == nil && (field.Pointer || form != schema.Object && form != schema.Map && form != schema.List) {
			continue
		}
		if !isZero || field.Pointer || form == schema.Quantity {
			held[field.Name] = u.holdValue(value, field.Type())
		}
	}
	u.fillDefaults(held, as)
	return held
}

func (u *update) holdValue(data any, as *schema.Type) any {
	switch as.Form {
	case schema.Object:
		return u.hold(data, as)
	case schema.Map:
		held := map[string]any{}
		for key, value := range entries(data) {
			if held[key] = u.holdValue(value, as.Element()); value == nil {
				held[key] = blank{held[key]}
			}
		}
		return held
	case schema.List:
		held := []any{}
		for _, item := range items(data) {
			held = append(held, u.holdValue(item, as.Element()))
		}
		return held
	case schema.Quantity:
		written := text(data)
		if number, isNumber := data.(float64); isNumber {
			written = source.FormatNumber(number)
		}
		thousandths, _ := object.ParseQuantity(written)
		return amount{thousandths, written}
	case schema.Bytes:
		if decoded, err := base64.StdEncoding.DecodeString(text(data)); err == nil {
			return string(decoded)
		}
	case schema.String:
		if data == nil {
			return ""
		}
	}
	return data
}
