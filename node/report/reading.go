package report

import (
	"gdprank/node/intake/refusal"
	"gdprank/node/wire"
)

// BadRows returns the rows that cannot be stored.
func BadRows(rows []refusal.BadRow) (converted []wire.BadRow) {
	for _, row := range rows {
		converted = append(converted, wire.BadRow(row))
	}
	return converted
}
