// A table's chat: fixed phrases, typed lines where the table allows them, and who is there.

import { call, player } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { Stream } from "../api/stream.js";
import { isolated, nameOf } from "../felt/names.js";
import { alertInDialog, openDialog, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { submitting, textField } from "../page/fields.js";
import { hasText, t } from "../page/language.js";
import { complain, notify } from "../page/notices.js";
import { Blocks, reportButton } from "../people/blocks.js";
import { personLink } from "../people/parts.js";
import { describeSanction, sanction } from "../people/sanctions.js";

const PHRASES = [
  ...["hello", "good_luck", "well_played", "thanks", "sorry", "oops", "one_moment"],
  ...["your_turn", "good_game", "play_again", "goodbye"],
];
const KEPT = 200;
// A notice has room for this many characters of a message, and the chat has the rest.
const PREVIEWED = 60;

const others = ({ seats, you }) => seats.filter((each) => each.player && each.seat !== you);
const wordsOf = ({ text, phrase }) =>
  text ?? (hasText(`phrase.${phrase}`) ? t(`phrase.${phrase}`) : null);
const isOpen = () => Boolean(document.querySelector("dialog[open] .messages"));

export class Chat {
  #table;
  #path;
  #stream = null;
  #mode = null;
  #messages = [];
  #hasUnread = false;

  constructor(table) {
    [this.#table, this.#path] = [table, tablePath(table.id)];
  }

  /** Among bots there is nobody to hear, so the stream waits for another person. */
  follow(view) {
    if (this.#stream || others(view).length === 0) return;
    this.#stream = new Stream({
      path: `${this.#path}/messages/stream`,
      tickets: `${this.#path}/tickets`,
      catchUp: () => this.#load(),
      onMessage: (message) => this.#hear(message),
    });
  }

  close() {
    this.#stream?.stop();
  }

  button() {
    const bubble = h("path", { d: "M4 5h16v11h-9l-4 4v-4H4z" });
    return (
      this.#stream &&
      h(
        "button.quiet.chat-button",
        {
          key: "chat",
          class: this.#hasUnread && "unread",
          title: t("chat.title"),
          "aria-label": t(this.#hasUnread ? "chat.unread" : "chat.title"),
          onclick: () => this.#show(),
        },
        h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, bubble),
      )
    );
  }

  async #load() {
    const page = await call("GET", `${this.#path}/messages`, { attempts: 1 });
    const newest = this.#messages.at(-1)?.seq ?? 0;
    if (this.#mode && page.messages.at(-1)?.seq > newest && !isOpen()) this.#hasUnread = true;
    [this.#messages, this.#mode] = [page.messages, page.chat];
    redraw();
    return page.next;
  }

  /** The reader's own message comes twice: as the answer, and on the stream. */
  #hear(message) {
    if (this.#messages.some(({ seq }) => seq === message.seq) || !wordsOf(message)) return;
    this.#messages = [...this.#messages, message].sort((a, b) => a.seq - b.seq).slice(-KEPT);
    if (message.player !== player()?.id && !isOpen()) {
      this.#hasUnread = true;
      const letters = [...wordsOf(message)];
      const start = letters.slice(0, PREVIEWED).join("") + (letters.length > PREVIEWED ? "…" : "");
      notify(`${this.#speaker(message)}: ${isolated(start)}`);
    }
    redraw();
  }

  #speaker(message) {
    const { view } = this.#table.feed;
    const own = view?.seats.find((each) => each.player === message.player);
    return own ? nameOf(view, own.seat) : t("seat.former");
  }

  async #say(body) {
    this.#hear(await call("POST", `${this.#path}/messages`, { body }));
    alertInDialog(null);
  }

  #show() {
    this.#hasUnread = false;
    const blocks = new Blocks(() => this.#load());
    openDialog(
      () => t("chat.title"),
      () => {
        const { view } = this.#table.feed;
        return view && [this.#log(), view.you !== null && this.#writing(), people(view, blocks)];
      },
    );
  }

  #log() {
    const lines = this.#messages
      .filter(wordsOf)
      .map((each) =>
        h("p", { key: each.seq }, h("b", this.#speaker(each)), ": ", h("bdi", wordsOf(each))),
      );
    const note = h("p.soft", t(this.#mode === "off" ? "error.chat_off" : "chat.empty"));
    const props = { role: "log", tabindex: 0, "aria-label": t("chat.title") };
    return h("div.messages", props, h("div", lines.length > 0 ? lines : note));
  }

  #writing() {
    const silence = sanction("suspension") ?? sanction("mute");
    if (silence) return h("p.sanction", describeSanction(silence));
    const phrase = (name) =>
      h("button", { onclick: () => this.#say({ phrase: name }).catch(complain) }, t(`phrase.${name}`));
    const send = async ({ text }) => {
      await this.#say({ text });
      document.querySelector("dialog form")?.reset();
    };
    const input = { required: true, maxlength: 300, pattern: ".*\\S.*" };
    return [
      this.#mode === "text" &&
        h(
          "form.beside",
          { onsubmit: submitting(send) },
          textField(t("chat.message"), "text", input),
          h("button.primary", t("chat.send")),
        ),
      this.#mode !== "off" && h("div.buttons.phrases", PHRASES.map(phrase)),
    ];
  }
}

const people = (view, blocks) =>
  h(
    "ul.rows.people",
    others(view).map(({ player: id, seat }) => {
      const name = nameOf(view, seat);
      return h(
        "li",
        { key: id },
        h("div", personLink({ player: id, name }, { target: "_blank" })),
        player() && [blocks.button(id), reportButton(id, name, view.id)],
      );
    }),
  );
