package tmpl

import (
	"fmt"
	"time"

	"github.com/Masterminds/semver/v3"
)

// standardMethod returns the methods of what sprig's functions give.
func standardMethod(receiver any, name string) any {
	switch r := receiver.(type) {
	case time.Time:
		return map[string]any{
			"Add": r.Add, "AddDate": r.AddDate, "After": r.After, "Before": r.Before, "Clock": r.Clock,
			"Compare": r.Compare, "Date": r.Date, "Day": r.Day, "Equal": r.Equal, "Format": r.Format, "Hour": r.Hour,
			"ISOWeek": r.ISOWeek, "In": r.In, "IsDST": r.IsDST, "IsZero": r.IsZero, "Local": r.Local,
			"Location": r.Location, "Minute": r.Minute, "Month": r.Month, "Nanosecond": r.Nanosecond, "Round": r.Round,
			"Second": r.Second, "String": r.String, "Sub": r.Sub, "Truncate": r.Truncate, "UTC": r.UTC, "Unix": r.Unix,
			"UnixMicro": r.UnixMicro, "UnixMilli": r.UnixMilli, "UnixNano": r.UnixNano, "Weekday": r.Weekday,
			"Year": r.Year, "YearDay": r.YearDay, "Zone": r.Zone,
		}[name]
	case time.Duration:
		return map[string]any{
			"Abs": r.Abs, "Hours": r.Hours, "Microseconds": r.Microseconds, "Milliseconds": r.Milliseconds,
			"Minutes": r.Minutes, "Nanoseconds": r.Nanoseconds, "Round": r.Round, "Seconds": r.Seconds,
			"String": r.String, "Truncate": r.Truncate,
		}[name]
	case time.Month, time.Weekday, *time.Location:
		if name == "String" {
			return r.(fmt.Stringer).String
		}
	case *semver.Version:
		if r != nil {
			return versionMethod(r, name)
		}
	case semver.Version:
		return versionMethod(&r, name)
	}
	return nil
}

func versionMethod(v *semver.Version, name string) any {
	return map[string]any{
		"Compare": v.Compare, "Equal": v.Equal, "GreaterThan": v.GreaterThan, "GreaterThanEqual": v.GreaterThanEqual,
		"IncMajor": v.IncMajor, "IncMinor": v.IncMinor, "IncPatch": v.IncPatch, "LessThan": v.LessThan,
		"LessThanEqual": v.LessThanEqual, "Major": v.Major, "Metadata": v.Metadata, "Minor": v.Minor,
		"Original": v.Original, "Patch": v.Patch, "Prerelease": v.Prerelease, "SetMetadata": v.SetMetadata,
		"SetPrerelease": v.SetPrerelease, "String": v.String,
	}[name]
}
