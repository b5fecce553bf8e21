"""A player keeps their account: the recovery code, a link for another device, and ending one."""

import re

from playwright.sync_api import expect

from tests.support.clients import ok
from tests.zole_service.features.players.test_devices import LINK, made
from tests.zole_service.web.test_tournaments import agree
from tests.zole_service.web.visitor import preset_table


def follow(visitor, name):
    visitor.page.get_by_role("link", name=name).press("Enter")


def make_a_code(visitor, offer):
    visitor.button(offer).press("Enter")
    visitor("dialog").get_by_role("button", name="Make a recovery code").press("Enter")
    return visitor(".code").inner_text()


def test_a_recovery_code_brings_a_player_back_to_their_own_table(visit, inspect):
    first = visit().open()
    first.sign("Anna", "Invite friends")
    table = first.table_id()
    code = make_a_code(first, "Keep your account")
    expect(first(".facts button")).to_have_count(0)
    assert first.table_id() == table
    with first.page.expect_download() as saving:
        first.button("Save as a file").press("Enter")
    assert code in saving.value.path().read_text("utf-8")
    inspect(first, "recovery-code")
    first.page.keyboard.press("Escape")

    second = visit().open(f"/#table={table}")
    second.expect_errors("404|422")
    follow(second, "Played here before? Sign in")
    second.page.get_by_label("Recovery code").fill(code[:-1])
    second.button("Sign in").press("Enter")
    expect(second.page.get_by_role("alert")).to_contain_text("mistyped")
    inspect(second, "sign-in-by-code")
    second.page.get_by_label("Recovery code").fill(code.lower())
    second.button("Sign in").press("Enter")
    expect(second(".waiting")).to_be_visible()
    assert second.table_id() == table
    expect(first.sit_at(table).button("Leave")).to_be_visible()
    assert not any(code[-11:] in each.url.upper() for each in first.requests + second.requests)

    second.open("/#account=me")
    agree(second, "Sign out")
    expect(second.button("Make a new player")).to_be_visible()
    inspect(second, "no-account")


def test_a_link_moves_a_game_to_a_phone_which_ends_the_first_device(
    visit, server, players, inspect
):
    table = preset_table(server, players)
    laptop = visit(players[0]).open("/#account=me")
    laptop.button("Show a link and a QR code").press("Enter")
    link = laptop.page.get_by_label("Your sign-in link").input_value()
    expect(laptop(".qr")).to_be_visible()
    inspect(laptop, "device-link")

    phone = visit().open(link.removeprefix(server.url))
    expect(phone("main")).to_contain_text("Go on only if that was you")
    secret = link[-11:]
    assert secret not in phone.page.url
    phone.button("Sign in").press("Enter")
    expect(phone("#notices")).to_contain_text("You are signed in as")
    expect(laptop(".rows li")).to_have_count(2)
    expect(laptop(".qr")).to_have_count(0)
    assert not any(secret in each.url for each in laptop.requests + phone.requests)

    laptop.sit_at(table).expect_errors("401")
    phone.open("/#account=me")
    agree(phone, "End")
    expect(phone(".rows li")).to_have_count(1)
    phone.sit_at(table).button("Zole").press("Enter")
    expect(phone(".prompt")).to_have_text("Your lead.")
    expect(laptop(".facts")).to_contain_text("Watching")
    assert laptop.cards(".hand") == []
    expect(laptop.open("/#")(".hero")).to_contain_text("This browser has been signed out")

    phone.open("/#account=me")
    make_a_code(phone, "Make a recovery code")
    expect(phone.button("Make a new code")).to_be_attached()
    phone.page.keyboard.press("Escape")
    agree(phone, "Shut everyone else out")
    expect(phone.button("Make a recovery code")).to_be_visible()
    expect(phone(".rows li")).to_contain_text("This one")


def test_a_stranger_s_link_changes_nothing_unasked(visit, players):
    anna = visit(players[0]).open(f"/#sign_in={made(players[1], LINK)}")
    expect(anna("main")).to_contain_text(re.compile("This browser is now .?Anna"))
    assert anna.posts("/devices") == []
    assert len(ok(players[1].get("/v1/players/me/devices"))["devices"]) == 1
