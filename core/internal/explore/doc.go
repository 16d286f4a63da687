// Package explore runs a chart's templates with values that reach their other branches, and reports what breaks.
package explore
