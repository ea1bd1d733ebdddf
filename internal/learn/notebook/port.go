package notebook

import (
	"hash/crc32"
	"net"
	"strconv"
)

// These ports lie below those that systems hand out to connections.
const (
	firstPort = 20_000
	portCount = 12_000
)

// listen opens a loopback port. For 0 it tries the same one for a folder each
// time, since a browser shows unsaved text only to pages from the port that it
// was typed at. If that one is taken, any free one will do.
func listen(port int, folder string) (net.Listener, error) {
	at := func(port int) (net.Listener, error) {
		return net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	}
	if port == 0 {
		if listener, err := at(firstPort + int(crc32.ChecksumIEEE([]byte(folder))%portCount)); err == nil {
			return listener, nil
		}
	}
	return at(port)
}
