// Reads a running service's register with Go's sumdb packages, and with none of our code.
//
//	tlogcheck URL [EARLIER_CHECKPOINT_FILE...]
//
// It proves entries at the edges of tiles, and that the register has grown from each checkpoint.
package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type service string

func (url service) get(path string) []byte {
	response := must(http.Get(string(url) + path))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", path, response.Status)
	}
	return must(io.ReadAll(response.Body))
}

// C2SP's paths are Go's without the height, and with "entries" for "data".
func (url service) tile(tile tlog.Tile) []byte {
	path := strings.NewReplacer("tile/8/data", "tile/entries", "tile/8", "tile").Replace(tile.Path())
	return url.get("/v1/register/" + path)
}

func (url service) Height() int                     { return 8 }
func (url service) SaveTiles([]tlog.Tile, [][]byte) {}
func (url service) ReadTiles(tiles []tlog.Tile) (data [][]byte, err error) {
	for _, tile := range tiles {
		data = append(data, url.tile(tile))
	}
	return data, nil
}

func (url service) leaf(tree tlog.Tree, index int64) []byte {
	width := tree.N - index/256*256
	if width > 256 {
		width = 256
	}
	bundle := url.tile(tlog.Tile{H: 8, L: -1, N: index / 256, W: int(width)})
	for skip := index % 256; skip > 0; skip-- {
		bundle = bundle[2+binary.BigEndian.Uint16(bundle):]
	}
	return bundle[2 : 2+binary.BigEndian.Uint16(bundle)]
}

func open(signed []byte, verifier note.Verifier) tlog.Tree {
	lines := strings.Split(must(note.Open(signed, note.VerifierList(verifier))).Text, "\n")
	if lines[0] != verifier.Name() {
		log.Fatalf("the origin %q is not the key's name", lines[0])
	}
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

func main() {
	url := service(os.Args[1])
	var keys struct {
		Key string `json:"register_key"`
	}
	check(json.Unmarshal(url.get("/v1/keys"), &keys))
	verifier := must(note.NewVerifier(keys.Key))
	tree := open(url.get("/v1/register/checkpoint"), verifier)
	hashes := tlog.TileHashReader(tree, url)

	included := 0
	for _, index := range []int64{0, 255, 256, 65535, 65536, tree.N / 2, tree.N - 1} {
		if index < tree.N {
			proof := must(tlog.ProveRecord(tree.N, index, hashes))
			check(tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash(url.leaf(tree, index))))
			included++
		}
	}
	for _, path := range os.Args[2:] {
		earlier := open(must(os.ReadFile(path)), verifier)
		proof := must(tlog.ProveTree(tree.N, earlier.N, hashes))
		check(tlog.CheckTree(proof, tree.N, tree.Hash, earlier.N, earlier.Hash))
	}
	fmt.Printf("size %d: %d included, %d consistent\n", tree.N, included, len(os.Args)-2)
}
