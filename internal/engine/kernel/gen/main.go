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
	posingDir := flag.String("posing", "", "the folder of package posing, to write its assembly instead")
	flag.Parse()
	if *posingDir != "" {
		if err := generatePosing(filepath.Join(*posingDir, "posing_amd64.s")); err != nil {
			log.Fatal(err)
		}
		return
	}
	if err := generateAMD64(filepath.Join(*dir, "kernel_amd64.s")); err != nil {
		log.Fatal(err)
	}
	if err := generateARM64(filepath.Join(*dir, "kernel_arm64.s")); err != nil {
		log.Fatal(err)
	}
}
