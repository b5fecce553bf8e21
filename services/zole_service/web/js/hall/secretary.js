// The secretary's page. An assistant gets only its score sheets and the standings.

import { request } from "../api/requests.js";
import { playLink } from "../page/address.js";
import { closeDialog, confirmThen, openDialog, redraw, reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { linkField, submitting, textField } from "../page/fields.js";
import { saveResults } from "../page/files.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { complain, copyLink, notify } from "../page/notices.js";
import { qrCode } from "../page/qr.js";
import { lasting } from "../page/storage.js";
import { entrantChoice, refereePanel } from "../tournament/referee.js";
import { hallFields, hallFrom } from "./creation.js";
import { Entrants } from "./entrants.js";
import {
  folded,
  heading,
  isLoopback,
  linkInRoom,
  phoneLink,
  sendingForm,
  standingsPanel,
} from "./parts.js";
import { PRINTS } from "./print.js";
import { Sheets } from "./sheets.js";

export class SecretaryPage {
  constructor(hall, devices) {
    this.devices = devices;
    [this.hall, this.sheets, this.entrants] = [hall, new Sheets(hall), new Entrants(hall)];
  }

  draw() {
    const { hall, sheets, entrants } = this;
    const { view } = hall;
    const [isOrganiser, isPlaying] = [view.role === "organiser", view.status === "playing"];
    return frame(
      "tournament.hall",
      h("a.button.quiet", { href: playLink({ tournaments: "all" }) }, t("tournament.all")),
      h(
        "div.column",
        heading(hall, isOrganiser ? controls(hall) : assistantControls(hall)),
        sheets.draw(),
        isOrganiser && [
          entrants.draw(),
          isPlaying && refereePanel(view, (...change) => hall.change(...change)),
          isPlaying && swapPanel(hall),
          !hall.tournament.isOver && [assistantsPanel(hall), optionsPanel(hall)],
        ],
      ),
      h(
        "div.column",
        isOrganiser && [this.devices.offerPanel(), printPanel(hall, sheets.number), roomPanel(hall)],
        standingsPanel(hall),
      ),
    );
  }
}

function asking(hall, question, part, kind, describe) {
  const act = () => hall.change("POST", part).catch(complain);
  const onclick = () => confirmThen(question, act, describe);
  return h("button", { key: question, class: kind, onclick }, t(`${question}.yes`));
}

function assistantControls(hall) {
  const leave = () => hall.stepDown().then(reopen, complain);
  const onclick = () => confirmThen("assistant.leave", leave, () => t("assistant.leave.text"));
  return [
    h("p.soft", t("assistant.you")),
    h("div.buttons", h("button", { onclick }, t("assistant.leave.yes"))),
  ];
}

function controls(hall) {
  const { status, round, rounds, missing_tables: missing } = hall.view;
  const [isDone, isLast] = [status === "playing" && missing.length === 0, round === rounds];
  const finishing = () => t("hall.finish.text", { n: round, of: rounds });
  return h(
    "div.buttons",
    status === "open" && asking(hall, "hall.start", "start", "primary"),
    isDone && !isLast && asking(hall, "hall.next", "rounds", "primary"),
    isDone && asking(hall, "hall.finish", "finish", isLast && "primary", finishing),
    status === "playing" &&
      !isDone &&
      h("button", { key: "clock", onclick: () => askForClock(hall) }, t("hall.clock")),
    status === "finished" &&
      h("button", { key: "reopen", onclick: () => askToReopen(hall) }, t("hall.reopen")),
  );
}

/** A dialog with one field, named `answer`. */
function ask(title, props, send) {
  const sent = ({ answer }) => send(answer).then(closeDialog);
  const input = () => textField(t(`${title}.label`), "answer", { required: true, ...props });
  openDialog(
    () => t(title),
    () => sendingForm(title, sent, input(), h("button.primary", t(title))),
  );
}

function askForClock(hall) {
  const { round, round_minutes: minutes } = hall.view;
  ask("hall.clock", { type: "number", min: 1, value: minutes ?? 50, autofocus: true }, (answer) =>
    hall.change("POST", `rounds/${round}/clock`, { minutes: Number(answer) }),
  );
}

// The stream ended with the tournament, so the screen starts afresh.
const askToReopen = (hall) =>
  ask("hall.reopen", { maxlength: 200, autofocus: true }, (note) =>
    hall.change("POST", "reopen", { note }).then(reopen),
  );

function swapPanel(hall) {
  const { view } = hall;
  const waiting = view.standings.filter((row) => view.missing_tables.includes(row.table_number));
  const swap = async ({ one, other }) => {
    await hall.change("POST", `rounds/${view.round}/swaps`, { entrants: [one, other] });
    notify(t("swap.done"));
  };
  return folded(
    "swap",
    t("swap.title"),
    h("p.soft", t("swap.text")),
    sendingForm(
      "swap",
      swap,
      entrantChoice(t("swap.one"), "one", view, waiting),
      entrantChoice(t("swap.other"), "other", view, waiting),
      h("button", t("swap.make")),
    ),
  );
}

const linkAndCode = (link, label) => [
  qrCode(link, label),
  h(
    "div.beside",
    linkField(label, link),
    h("button", { onclick: () => copyLink(link) }, t("link.copy")),
  ),
];

/** An assistant is a new guest, whose token only their link holds. */
function assistantsPanel(hall) {
  const add = async ({ name }) => {
    const guest = await request("POST", "players", { body: { name: name.trim() } });
    await hall.change("PUT", `assistants/${guest.id}`);
    const { id, invite } = hall.tournament;
    const place = { tournament: id, invite, assistant: guest.token };
    const link = linkInRoom(place) ?? playLink(place);
    openDialog(
      () => guest.name,
      () => [h("p", t("assistant.text")), linkAndCode(link, t("assistant.link"))],
    );
  };
  const line = ({ id, name }) => {
    const onclick = () => hall.change("DELETE", `assistants/${id}`).catch(complain);
    const who = h("div", h("bdi", name ?? t("seat.former")));
    return h("li", { key: id }, who, h("button", { onclick }, t("assistant.remove")));
  };
  return folded(
    "assistants",
    t("assistant.title"),
    !phoneLink(hall.tournament) && h("p.loss", t("assistant.needs_address")),
    sendingForm(
      "assistant",
      add,
      textField(t("assistant.name"), "name", { required: true, maxlength: 40 }),
      h("button", t("assistant.add")),
    ),
    h("ul.rows", hall.view.assistants.map(line)),
  );
}

function optionsPanel(hall) {
  const save = (form) =>
    hall.change("PATCH", "", hallFrom(form)).then(() => notify(t("hall.saved")));
  return folded(
    "options",
    t("hall.options"),
    hall.view.status === "open" &&
      h("form", { onsubmit: submitting(save) }, hallFields(hall.view), h("button", t("hall.save"))),
    asking(hall, "organiser.cancel", "cancel", null, () => t("hall.cancel.text")),
  );
}

function printPanel(hall, round) {
  const link = (print) =>
    h("a.button", { href: hall.link({ print, round }), target: "_blank" }, t(`print.${print}`));
  const save = () => saveResults(hall.tournament).catch(complain);
  return h(
    "section.panel",
    { key: "print" },
    h("h2", t("print.title")),
    h(
      "div.buttons",
      (round > 0 ? PRINTS : ["names", "sheets"]).map(link),
      round > 0 && h("button", { onclick: save }, t("tournament.csv")),
    ),
  );
}

function roomPanel(hall) {
  const link = phoneLink(hall.tournament);
  const keep = ({ host }) => {
    lasting.set("room-host", host.trim().replace(/^https?:\/\/|\/.*$/g, "") || null);
    redraw();
  };
  const host = { value: lasting.get("room-host"), placeholder: "192.168.1.20" };
  return folded(
    "screens",
    t("hall.screens"),
    h("a.button", { href: hall.link({ screen: "room" }), target: "_blank" }, t("tournament.room")),
    isLoopback && [
      h("p.soft", t("hall.host.text")),
      h(
        "form.beside",
        { onsubmit: submitting(keep) },
        textField(t("hall.host"), "host", host),
        h("button", t("hall.host.use")),
      ),
    ],
    link && linkAndCode(link, t("phone.link")),
  );
}
