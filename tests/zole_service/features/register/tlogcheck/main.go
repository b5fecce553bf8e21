// Reads a running service's register with Go's sumdb packages, and with none of our code.
//
//	tlogcheck URL [EARLIER_CHECKPOINT_FILE | TLOG_PROOF_FILE]...
//
// It proves entries at the edges of tiles, that the register has grown from each checkpoint, and
// each tlog-proof. A checkpoint of a log that has ended must lie within what that log has kept.
package main

import (
	"crypto/sha256"
	"encoding/base64"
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
	return url.get("/" + path)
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

// The tree that a checkpoint signs, and its origin.
func open(signed []byte, verifiers note.Verifiers) (tlog.Tree, string) {
	opened := must(note.Open(signed, verifiers))
	lines := strings.Split(strings.TrimSuffix(opened.Text, "\n"), "\n")
	if len(lines) != 3 || lines[0] != opened.Sigs[0].Name {
		log.Fatalf("%q is not three lines under its key's name", opened.Text)
	}
	size := must(strconv.ParseInt(lines[1], 10, 64))
	return tlog.Tree{N: size, Hash: must(tlog.ParseHash(lines[2]))}, lines[0]
}

func checkProof(text string, verifiers note.Verifiers) {
	body, signed, _ := strings.Cut(text, "\n\n")
	lines := strings.Split(body, "\n")
	leaf := sha256.Sum256(must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra "))))
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	var proof tlog.RecordProof
	for _, line := range lines[3:] {
		proof = append(proof, must(tlog.ParseHash(line)))
	}
	tree, _ := open([]byte(signed), verifiers)
	check(tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash(leaf[:])))
}

func main() {
	host := service(os.Args[1])
	var listed struct {
		Logs []struct {
			Origin, Prefix string
			Key            string `json:"register_key"`
		}
	}
	check(json.Unmarshal(host.get("/v1/register/logs"), &listed))
	var keys []note.Verifier
	prefixes := map[string]service{}
	var url service
	for _, each := range listed.Logs {
		keys = append(keys, must(note.NewVerifier(each.Key)))
		url = host + service(each.Prefix)
		prefixes[each.Origin] = url
	}
	verifiers := note.VerifierList(keys...)
	tree, _ := open(url.get("/checkpoint"), note.VerifierList(keys[len(keys)-1]))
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
		file := must(os.ReadFile(path))
		if strings.HasPrefix(string(file), "c2sp.org/tlog-proof@v1\n") {
			checkProof(string(file), verifiers)
			continue
		}
		earlier, origin := open(file, verifiers)
		must(tlog.ProveRecord(earlier.N, earlier.N-1, tlog.TileHashReader(earlier, prefixes[origin])))
		proof := must(tlog.ProveTree(tree.N, earlier.N, hashes))
		check(tlog.CheckTree(proof, tree.N, tree.Hash, earlier.N, earlier.Hash))
	}
	fmt.Printf("size %d: %d included, %d consistent\n", tree.N, included, len(os.Args)-2)
}
