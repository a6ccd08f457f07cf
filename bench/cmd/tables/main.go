// Command tables rewrites the tables in some Markdown pages from saved results.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/lanewise-go/lanewise/bench/results"
)

func main() {
	in := flag.String("in", "results.txt", "`file` of saved results")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() == 0 {
		log.Fatal("usage: tables [-in file] page.md ...")
	}
	if err := fill(*in, flag.Args()); err != nil {
		log.Fatal("tables: ", err)
	}
}

func fill(in string, pages []string) error {
	file, err := os.ReadFile(in)
	if err != nil {
		return err
	}
	cells, _, err := results.Load(in, func(results.Sample) bool { return true })
	if err != nil {
		return err
	}
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		filled, err := results.Fill(string(page), string(file), cells)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(filled), 0o666); err != nil {
			return err
		}
	}
	return nil
}
