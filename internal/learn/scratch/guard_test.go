package scratch_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/learn/scratch"
)

// The connection ends when the program does, which any system can observe.
const connectAndWait = `package main

import (
	"net"
	"os"
	"time"
)

func main() {
	connection, _ := net.Dial("tcp", os.Args[1])
	defer connection.Close()
	time.Sleep(2 * time.Minute) // A failed test leaves nothing behind for long.
}
`

const serverVariable = "SCRATCH_TEST_REPORT_TO"

func TestProgramEndsWhenItsServerIsKilled(t *testing.T) {
	if address := os.Getenv(serverVariable); address != "" {
		program, err := build(t, connectAndWait)
		require.NoError(t, err)
		require.NoError(t, program.Run(t.Context(), scratch.Limits{Time: time.Hour, Output: 1 << 10}, func(text string) { fmt.Print(text) }, address))
		return
	}
	needGo(t)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	server, temp := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$"), t.TempDir()
	server.Env = append(server.Environ(), serverVariable+"="+listener.Addr().String(), "TMPDIR="+temp, "TMP="+temp)
	require.NoError(t, server.Start())

	require.NoError(t, listener.SetDeadline(time.Now().Add(3*time.Minute)))
	connection, err := listener.Accept()
	require.NoError(t, err)
	defer func() { _ = connection.Close() }()
	require.NoError(t, server.Process.Kill())
	require.Error(t, server.Wait())

	require.NoError(t, connection.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(connection)
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded, "the program is still running")
}
