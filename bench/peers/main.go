// Command peers plays the same frames in downhill, in two pointer trees and in
// PixiJS, checks that all give the same answers, and prints their times side by
// side. It needs Node and npm, and installs PixiJS beside its source on first use.
//
//	go run ./bench/peers
//
// With -rigs, it does the same for crowds of DragonBones figures, against that
// format's own runtime. Without files it takes three from ../shared/cases.
//
//	go run ./bench/peers -rigs [FILE.json...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

func main() {
	dir := flag.String("dir", "bench/peers", "the folder that holds pixi.js")
	n := flag.Int("n", 100_000, "nodes in each scene")
	names := flag.String("shapes", "nested,rigs", "some of wide,nested,chains,random,rigs")
	rigs := flag.Bool("rigs", false, "play crowds of DragonBones figures instead")
	figures := flag.Int("figures", 1000, "figures in each crowd")
	flag.Parse()
	var err error
	switch {
	case flag.NArg() > 0:
		err = runCrowds(os.Stdout, *dir, *figures, flag.Args())
	case *rigs:
		err = runCrowds(os.Stdout, *dir, *figures, usualRigs)
	default:
		err = run(os.Stdout, *dir, *n, strings.Split(*names, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, dir string, n int, names []string) (err error) {
	if n < 1 || n > 1_000_000 {
		return fmt.Errorf("-n is %d, and must be from 1 to 1000000", n)
	}
	chosen := make([]shapes.Shape, len(names))
	for i, name := range names {
		chosen[i], err = shapes.Parse(name)
		if err != nil {
			return err
		}
	}
	p, err := startInstalled(dir, "pixi.js")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.close()) }()

	fmt.Fprintf(out, "%d nodes, kernel %s. Median frames, and how many times longer than downhill's.\n\n", n, scenegraph.Kernel())
	const row = "| %-20s | %-6s | %8s | %16s | %16s | %16s |\n"
	fmt.Fprintf(out, row, "frame", "shape", "downhill", "Pointer", "PointerQueue", "PixiJS")
	fmt.Fprintln(out, "|----------------------|--------|---------:|-----------------:|-----------------:|-----------------:|")
	for _, kind := range kinds {
		for _, shape := range chosen {
			m := kind(shape, n)
			if err := m.check(p); err != nil {
				return err
			}
			ns := m.time(p)
			if p.err != nil {
				return p.err
			}
			against := func(i int) string { return fmt.Sprintf("%s %6.1f×", stopwatch.Format(ns[i]), ns[i]/ns[0]) }
			fmt.Fprintf(out, row, m.name, shape, stopwatch.Format(ns[0]), against(1), against(2), against(3))
		}
	}
	return nil
}
