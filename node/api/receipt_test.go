package api

import (
	"bytes"
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
	"time"

	"gdprank/node/wire"
)

// scramble gives every field a random value, or leaves it out.
func scramble(r *rand.Rand, v reflect.Value) {
	switch {
	case r.Intn(5) == 0:
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMicro(r.Int63n(1 << 52)).UTC()))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		scramble(r, v.Elem())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			scramble(r, v.Field(i))
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), r.Intn(3), 3))
		for i := range v.Len() {
			scramble(r, v.Index(i))
		}
	case v.Kind() == reflect.String && r.Intn(2) == 0:
		v.SetString("<b>\"\\ & \x1b[31m\n\u2028 C\xf4te")
	case v.Kind() == reflect.Float64 && r.Intn(2) == 0:
		v.SetFloat([]float64{27360935e6, -0.3, 1e21, 1e-7}[r.Intn(4)])
	default:
		value, _ := quick.Value(v.Type(), r)
		v.Set(value)
	}
}

func TestAReceiptIsEncodedAsByTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 1000 {
		receipt := &wire.BatchReceipt{Status: 201, Receipt: new(wire.Receipt)}
		scramble(r, reflect.ValueOf(receipt.Receipt).Elem())
		var got bytes.Buffer
		encodeReceipt(&got, receipt)
		encodeReceipt(&got, receipt.Receipt)
		want := string(must(json.Marshal(receipt))) + "\n" + string(must(json.Marshal(receipt.Receipt))) + "\n"
		if got.String() != want {
			t.Fatalf("got  %s\nwant %s", got.String(), want)
		}
	}
}
