// One tournament: its terms, the reader's entry, the standings and the organiser's controls.

import { Devices, signInLink } from "../account/recovery.js";
import { newChain } from "../api/chains.js";
import { keepAssistantToken } from "../hall/hall.js";
import { heading } from "../hall/parts.js";
import { hallScreen } from "../hall/screen.js";
import { nameField, underName } from "../home/name.js";
import { playLink } from "../page/address.js";
import { confirmThen, reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { linkField, submitting } from "../page/fields.js";
import { saveResults } from "../page/files.js";
import { frame, homeButton, message } from "../page/frame.js";
import { t } from "../page/language.js";
import { complain, copyLink, explain } from "../page/notices.js";
import { organiserPanel } from "./organiser.js";
import { refereePanel, rulingsPanel } from "./referee.js";
import { Room } from "./room.js";
import { RoundPanel, standingsTable } from "./standings.js";
import { Tournament } from "./tournament.js";
import { describeTerms, titleOf } from "./words.js";

export function tournamentScreen(place) {
  const { tournament: id, invite, screen } = place;
  keepAssistantToken(place);
  let hall = null;
  const room = screen === "room" ? new Room() : null;
  const tournament = new Tournament(id, { invite, takesToTable: !room });
  const devices = new Devices();
  const rounds = new RoundPanel(tournament);
  return {
    draw() {
      const { view, refusal, isConnected } = tournament;
      if (refusal) {
        const retry = h("button", { onclick: reopen }, t("retry"));
        return message(explain(refusal), retry, homeButton(), signInLink());
      }
      if (!view) return message(t(isConnected ? "loading" : "reconnecting"));
      document.title = `${titleOf(view)} · Zole`;
      if (view.venue === "hall") hall ??= hallScreen(tournament, place, { room, devices });
      if (hall) return hall.draw();
      return room ? room.draw(tournament) : draw(tournament, devices, rounds);
    },
    table: () => tournament.view?.rules && { rules: tournament.view.rules, seats: [] },
    close() {
      tournament.close();
      room?.close();
      hall?.close();
    },
  };
}

function draw(tournament, devices, rounds) {
  const { view } = tournament;
  const mayReferee = tournament.isOrganiser && view.status === "playing" && !view.entry_fee;
  const isGathering = tournament.isOrganiser && view.status === "open";
  return frame(
    "tournament",
    h("a.button.quiet", { href: playLink({ tournaments: "all" }) }, t("tournament.all")),
    h(
      "div.column",
      heading({ tournament, view }, h("p.soft", describeTerms(view)), entry(tournament)),
      (tournament.own || tournament.isOrganiser) && devices.offerPanel(),
      isGathering && sharePanel(tournament),
      organiserPanel(tournament),
      mayReferee
        ? refereePanel(view, (...change) => tournament.change(...change))
        : rulingsPanel(view),
    ),
    h(
      "div.column",
      h(
        "section.panel",
        h("h2", t(view.round > 0 ? "tournament.standings" : "tournament.entrants")),
        view.standings.length > 0
          ? standingsTable(tournament)
          : h("p.soft", t("tournament.nobody")),
        view.round > 0 && h("p.soft", t("tournament.scoring")),
      ),
      tournament.isInsider && rounds.draw(),
      !isGathering && sharePanel(tournament),
    ),
  );
}

function entry(tournament) {
  const { view, own, ownTable } = tournament;
  if (tournament.isOver) {
    const place = own && { n: own.rank, of: view.standings.length };
    return own && view.status === "finished" && h("p.own-entry", t("tournament.placed", place));
  }
  const table =
    ownTable &&
    h("a.button.primary", { href: playLink({ table: ownTable }) }, t("tournament.to_table"));
  const hasMoreRounds = view.round < view.rounds;
  if (own?.status === "active") {
    const leave = () => tournament.change("DELETE", "entries/me").then(reopen, complain);
    const onclick = () => confirmThen("withdraw", leave);
    return [
      hasMoreRounds && h("p.own-entry", t("tournament.you.active")),
      h("div.buttons", table, hasMoreRounds && h("button", { onclick }, t("withdraw.yes"))),
    ];
  }
  return [
    own && h("p.own-entry", t(`tournament.you.${own.status}`)),
    table,
    own?.status !== "removed" &&
      (hasMoreRounds ? entryForm(tournament) : h("p", t("error.entries_closed"))),
  ];
}

function entryForm(tournament) {
  const { view, own, invite } = tournament;
  const send = () => tournament.change("POST", "entries", { invite, entropy_chain: newChain() });
  // Entering may have made a new player, whom the stream has to be opened for.
  const enter = ({ name }) => underName(name, send, () => tournament.isOpen && reopen());
  const chips = t("count.chips", { n: view.entry_fee });
  const label = own ? "return" : view.entry_fee > 0 ? "enter_for" : "enter";
  return h(
    "form",
    { onsubmit: submitting(enter) },
    nameField(),
    h("button.primary", t(`tournament.${label}`, { chips })),
    !own && view.round > 0 && h("p.soft", t("tournament.late")),
  );
}

function sharePanel(tournament) {
  const { id, view, invite, isInsider, isOver } = tournament;
  const link = playLink({ tournament: id, invite });
  const room = playLink({ tournament: id, invite, screen: "room" });
  return h(
    "section.panel",
    { key: "share" },
    (!view.private || invite) &&
      h(
        "div.beside",
        linkField(t(isOver ? "tournament.link_results" : "tournament.link"), link),
        h("button", { onclick: () => copyLink(link) }, t("link.copy")),
      ),
    h(
      "div.buttons",
      h("a.button", { href: room, target: "_blank" }, t("tournament.room")),
      isInsider &&
        view.round > 0 &&
        h(
          "button",
          { onclick: () => saveResults(tournament).catch(complain) },
          t("tournament.csv"),
        ),
    ),
  );
}
