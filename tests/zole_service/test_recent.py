from zole_service.recent import Recent


def test_it_drops_what_was_put_longest_ago():
    recent = Recent(2)
    assert [recent.put(key, value) for value, key in enumerate("abac")] == [0, 1, 2, 3]
    assert dict(recent) == {"a": 2, "c": 3}
