//go:build unix

package main

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// onHangup calls a function, from another goroutine, once the reader of standard output has gone.
func onHangup(do func()) {
	output := []unix.PollFd{{Fd: int32(os.Stdout.Fd())}} // with no events asked for, only an error or a hangup is one
	go func() {
		_, err := unix.Poll(output, -1)
		for errors.Is(err, unix.EINTR) {
			_, err = unix.Poll(output, -1)
		}
		if output[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			do()
		}
	}()
}
