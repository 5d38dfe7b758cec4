package workbook

// must returns a value, and panics on an error.
func must[T any](value T, err error) T {
	check(err)
	return value
}

// check panics on an error.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
