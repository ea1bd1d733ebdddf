// Command serve builds the game for a browser, and serves it to this computer alone.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing/fstest"
	"time"
)

const gamePackage = "github.com/downhill/downhill/examples/game"

const page = `<!DOCTYPE html>
<meta charset="utf-8">
<title>downhill: mushroom island</title>
<link rel="icon" href="data:,">
<p id="status">Loading…</p>
<script src="wasm_exec.js"></script>
<script>
const go = new Go(), note = document.getElementById("status");
WebAssembly.instantiateStreaming(fetch("game.wasm"), go.importObject).then(
	({instance}) => { note.remove(); go.run(instance); },
	error => { note.textContent = "The game did not start: " + error; });
</script>
`

func main() {
	port := flag.Int("port", 8080, "the `port` to serve on; 0 picks a free one")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("serve: ")
	listener, err := listen(*port)
	if err != nil {
		log.Fatalf("%v; choose another with -port", err)
	}
	fmt.Println("Building the game for WebAssembly…")
	if _, vectors := toolchain(); !vectors {
		fmt.Printf("Without the vector kernel, which needs Go 1.27. Set GOTOOLCHAIN=%s to fetch that.\n", vectorGo)
	}
	site, err := build(gamePackage)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Play at http://%s/ and stop with Ctrl+C.\n", listener.Addr())
	log.Fatal((&http.Server{Handler: site, ReadHeaderTimeout: time.Minute}).Serve(listener))
}

func listen(port int) (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

// build returns the site of a main package, all in memory.
func build(program string) (http.Handler, error) {
	dir, err := os.MkdirTemp("", "downhill-game-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // At worst a temporary file stays.
	settings, _ := toolchain()
	compile := goCommand(append(settings, "GOOS=js", "GOARCH=wasm"), "build", "-o", filepath.Join(dir, "game.wasm"), program)
	if output, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build, which must run inside the folder examples: %w\n%s", err, output)
	}
	goRoot, err := goCommand(settings, "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	files := fstest.MapFS{"index.html": {Data: []byte(page)}}
	for _, path := range []string{filepath.Join(dir, "game.wasm"), filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "wasm", "wasm_exec.js")} {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[filepath.Base(path)] = &fstest.MapFile{Data: data}
	}
	return http.FileServerFS(files), nil
}
