//go:build !unix

package main

// onHangup does nothing here: only the next write shows that the reader of standard output has gone.
func onHangup(func()) {}
