"""The tiled tree, against the recursive definitions of RFC 6962."""

from hashlib import sha256

import pytest

from zole_service.features.register.merkle import Frontier, Tile, Tree, leaf_hash, root_from_proof

LEAVES = [b"%d" % number for number in range(600)]


def defined_root(leaves):
    if len(leaves) < 2:
        return sha256(b"".join(b"\0" + leaf for leaf in leaves)).digest()
    left = 1
    while 2 * left < len(leaves):
        left *= 2
    return sha256(b"\1" + defined_root(leaves[:left]) + defined_root(leaves[left:])).digest()


def defined_tile(tile):
    span, first = 256**tile.level, 256 * tile.number
    places = range(first, first + tile.width)
    return b"".join(defined_root(LEAVES[at * span : (at + 1) * span]) for at in places)


@pytest.mark.parametrize("size", [0, 1, 2, 3, 7, 8, 255, 256, 257, 512, 600])
def test_roots_and_proofs_are_those_of_the_definition(size):
    frontier, tree, root = Frontier(), Tree(size, defined_tile), defined_root(LEAVES[:size])
    for leaf in LEAVES[:size]:
        frontier.push(leaf_hash(leaf))
    assert frontier.root == root
    for index in range(0, size, 1 + size // 20):
        proof = tree.inclusion_proof(index)
        assert root_from_proof(LEAVES[index], index, size, proof) == root
        assert root_from_proof(b"other", index, size, proof) != root
        assert tree.roots(index) == (defined_root(LEAVES[:index]), root)


def test_a_tiles_path_has_groups_of_three_digits():
    assert Tile(1, 1234067, 17).path == "1/x001/x234/067.p/17"
    assert Tile(0, 0).path == "0/000"
