package intake

// Read turns a body into observations. The error is always a [*Refusal].
func Read(body []byte, o Options) (Result, error) {
	return Result{}, &Refusal{Kind: Unsupported, Detail: "no kind of body is read yet"}
}
