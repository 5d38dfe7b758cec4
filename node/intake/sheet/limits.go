package sheet

import (
	"context"
	"errors"

	"gdprank/node/intake/refusal"
)

// MaxColumns is the width of the widest row that is read.
const MaxColumns = 2000

// The bounds of one body, over all that is inside it. docs/files.md states them.
const (
	maxUnpacked       = 256 << 20 // bytes that come out of containers
	maxHeld           = 64 << 20  // those of them that must be in memory at once: all but text tables
	maxInnerContainer = 16 << 20  // bytes of one of those that is not JSON, since its cells will be held as well

	maxRows     = 5_000_000
	maxCells    = 50_000_000
	maxRowBytes = 1 << 20

	maxNesting    = 3      // a zip in a gzip in a form
	maxMembers    = 200    // files of a zip, parts of a form, sheets of a workbook
	maxZipEntries = 10_000 // with folders, and with the parts of a workbook
)

// An allowance is what one body may still use. It runs out when the context ends.
type allowance struct {
	ctx            context.Context
	unpacked, held int64 // bytes
	rows, cells    int
}

func newAllowance(ctx context.Context) *allowance {
	return &allowance{ctx: ctx, unpacked: maxUnpacked, held: maxHeld, rows: maxRows, cells: maxCells}
}

// unpack accounts for bytes that come out of a container.
func (a *allowance) unpack(bytes int64) error {
	if bytes < 0 || bytes > a.unpacked {
		return refusal.OverLimit("the body is over %d MiB when unpacked", maxUnpacked>>20)
	}
	a.unpacked -= bytes
	return a.ctx.Err()
}

// row accounts for a row and its cells, empty or not. One that did not come from a text also counts as the text that it
// would be: a few bytes of a workbook can repeat a long string in every cell.
func (a *allowance) row(row *Row, isText bool) error {
	a.rows--
	a.cells -= row.Width
	if a.rows < 0 || a.cells < 0 {
		return refusal.OverLimit("the body has more than %d rows or %d cells", maxRows, maxCells)
	}
	if isText {
		return a.ctx.Err()
	}
	bytes := 0
	for _, cell := range row.Cells {
		bytes += len(cell)
	}
	if bytes > maxRowBytes {
		return refusal.OverLimit("line %d is over %d MiB long", row.Line, maxRowBytes>>20)
	}
	return a.unpack(int64(bytes))
}

// damaged refuses a file that cannot be read to its end. It may hold the figures, so no other is read in its place.
// A cause that is no fault of the file, such as a limit, is returned as it is.
func damaged(format string, cause error) error {
	_, isRefusal := errors.AsType[*refusal.Error](cause)
	if isRefusal || errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return refusal.New(refusal.Malformed, "the %s is damaged or cut short (%.200s): download or save it again",
		format, cause.Error()).Having(refusal.FoundFigures)
}
