// Command gen writes the assembly of package kernel. It imports that package for
// the layout of its types, so run it without the assembly that it replaces:
//
//	go generate ./internal/engine/kernel
package main

import (
	"flag"
	"log"
	"path/filepath"
)

func main() {
	dir := flag.String("dir", "..", "the folder of package kernel")
	flag.Parse()
	if err := generateAMD64(filepath.Join(*dir, "kernel_amd64.s")); err != nil {
		log.Fatal(err)
	}
	if err := generateARM64(filepath.Join(*dir, "kernel_arm64.s")); err != nil {
		log.Fatal(err)
	}
}
