package workbook

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"gdprank/node/intake/refusal"
)

const (
	maxXLS          = 32 << 20
	maxXLSDirectory = 256 << 10 // mscfb's memory grows with the square of a directory's depth
)

// OpenXLS reads Excel's binary format of 1997 to 2003, in which the World Bank and the IMF's DataMapper publish.
func OpenXLS(data []byte) ([]Sheet, error) {
	if len(data) > maxXLS {
		return nil, refusal.OverLimit("the xls is over %d MiB", maxXLS>>20)
	}
	stream, err := workbookStream(data)
	if err != nil {
		return nil, err
	}
	return parseBIFF(stream)
}

// workbookStream takes the workbook's records out of their compound file.
func workbookStream(data []byte) ([]byte, error) {
	source := &meteredReader{bytes.NewReader(data), maxXLSDirectory}
	compound, err := mscfb.New(source)
	if err != nil {
		return nil, err
	}
	source.left = 2 * len(data)
	for _, entry := range compound.File {
		if strings.EqualFold(entry.Name, "Workbook") && len(entry.Path) == 0 {
			stream := make([]byte, min(entry.Size, int64(len(data))))
			_, err := io.ReadFull(entry, stream)
			return stream, err
		}
	}
	return nil, notExcel97()
}

// A meteredReader fails once it has given out so many bytes.
type meteredReader struct {
	from io.ReaderAt
	left int
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	m.left -= len(p)
	if m.left < 0 {
		return 0, errors.New("its sectors never end")
	}
	return m.from.ReadAt(p, offset)
}
