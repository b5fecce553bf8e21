// A hall as the page follows it. A stream's view is the same for everyone, so what only the staff
// may see, such as their role and the notes, is fetched again after each change.

import { Fetched } from "../api/fetched.js";
import { call } from "../api/player.js";
import { request } from "../api/requests.js";
import { playLink } from "../page/address.js";
import { language } from "../page/language.js";
import { lasting } from "../page/storage.js";
import { entrantNames } from "../tournament/standings.js";

// A corrected name makes no event, and a finished hall has no stream to say that it is reopened.
const ASK_EVERY_MS = 15_000;

export class Hall {
  #fetched;
  #version;
  #asker = setInterval(() => this.refresh(), ASK_EVERY_MS);

  constructor(tournament) {
    this.tournament = tournament;
    this.#version = tournament.view.version;
    this.#fetched = new Fetched(async () => {
      const view = await this.get("");
      tournament.onView(view);
      return view;
    });
  }

  close() {
    clearInterval(this.#asker);
  }

  refresh() {
    return this.#fetched.load();
  }

  /** Called before each drawing. */
  keepUp() {
    const { version } = this.tournament.view;
    if (version === this.#version) return;
    this.#version = version;
    if (version !== this.#fetched.data?.version) this.refresh();
  }

  get isLoaded() {
    return Boolean(this.#fetched.data ?? this.#fetched.problem);
  }

  get view() {
    return this.#fetched.data ?? this.tournament.view;
  }

  get names() {
    return entrantNames(this.view);
  }

  get(part) {
    return this.#call("GET", part, { query: { invite: this.tournament.invite } });
  }

  /** Resolves to the service's answer, once the page shows the change. */
  async change(method, part, body, query) {
    try {
      return await this.#call(method, part, { body, query });
    } finally {
      await this.refresh();
    }
  }

  /** The page does not know whose token an assistant's link held, so the path says `me`. */
  async stepDown() {
    await this.#call("DELETE", "assistants/me", {});
    lasting.set(`assistant.${this.tournament.id}`, null);
  }

  link(place) {
    const { id, invite } = this.tournament;
    return playLink({ tournament: id, invite, ...place });
  }

  /** An assistant's token is for this hall alone, and leaves the browser's own player as it is. */
  async #call(method, part, options) {
    const { id, path } = this.tournament;
    const [whole, token] = [part ? `${path}/${part}` : path, lasting.get(`assistant.${id}`)];
    if (!token || this.tournament.isOrganiser) return call(method, whole, options);
    try {
      return await request(method, whole, { token, ...options });
    } catch (problem) {
      if (problem.status === 401) lasting.set(`assistant.${id}`, null);
      throw problem;
    }
  }
}

/** Keeps the token of an assistant's link, and takes it out of the address bar. */
export function keepAssistantToken({ assistant, ...place }) {
  if (!assistant) return;
  lasting.set(`assistant.${place.tournament}`, assistant);
  history.replaceState(null, "", playLink(place));
}

/** Rows of the standings in alphabetical order. */
export function byName(rows) {
  const { compare } = new Intl.Collator(language);
  return [...rows].sort((a, b) => compare(a.name ?? "", b.name ?? "") || a.number - b.number);
}

/** Whether a row has these words or this start number, whatever their case and accents. */
export function matches({ name, club, number }, typed) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const known = plain(`${name ?? ""} ${club ?? ""}`);
  const words = plain(typed).split(/\s+/);
  return words.every((word) => known.includes(word) || word === String(number));
}
