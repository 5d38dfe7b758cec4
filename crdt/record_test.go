package crdt

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"reflect"
	"testing"

	"gdprank/crdt/pack/packtest"
)

func TestRecordRoundTrips(t *testing.T) {
	for _, size := range []int{0, 1, 255, 256, 70_000} {
		sealed := Seal(Dot{1<<63 + 5, 300}, 200, bytes.Repeat([]byte{7}, size))
		if got, err := Unseal(sealed.Encoded); err != nil || !reflect.DeepEqual(got, sealed) || len(got.Payload) != size {
			t.Errorf("a payload of %d bytes came back as %d: %v", size, len(got.Payload), err)
		}
	}
	if got := len(Seal(Dot{0, 1}, 0, nil).Encoded); got != LeastRecord {
		t.Errorf("the least record has %d bytes, not %d", got, LeastRecord)
	}
}

func TestAnyFlippedBitOrCutIsRefused(t *testing.T) {
	encoded := Seal(Dot{99, 3}, 1, []byte("payload")).Encoded
	for bit := range 8 * len(encoded) {
		flipped := bytes.Clone(encoded)
		flipped[bit/8] ^= 1 << (bit % 8)
		if _, err := Unseal(flipped); err == nil {
			t.Errorf("a flip of bit %d passed", bit)
		}
		if _, err := Unseal(encoded[:bit/8]); err == nil {
			t.Errorf("the first %d bytes passed", bit/8)
		}
	}
}

// FuzzUnseal gives each input a right checksum, so that it reaches the decoder.
func FuzzUnseal(f *testing.F) {
	sample := Seal(Dot{99, 3}, 1, []byte("payload")).Encoded
	f.Add(sample[:len(sample)-checksumSize])
	f.Add([]byte("\xdd\xff\xff\xff\xff"))
	f.Add([]byte("\x96\x01\x01\x01\x01\xc6\xff\xff\xff\xff\xc4\x04"))
	f.Fuzz(func(t *testing.T, input []byte) {
		input = binary.BigEndian.AppendUint32(bytes.Clone(input), crc32.Checksum(input, castagnoli))
		packtest.Frugal(t, input, func() {
			if record, err := Unseal(input); err == nil && (record.Number == 0 || len(record.Payload) > len(input)) {
				t.Errorf("accepted %+v", record)
			}
		})
	})
}
