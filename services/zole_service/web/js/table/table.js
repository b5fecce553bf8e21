// A live table: what the page knows about it, and everything that the reader can do there.

import { Devices } from "../account/recovery.js";
import { Feed } from "../api/feed.js";
import { call } from "../api/player.js";
import { randomHex, tablePath } from "../api/requests.js";
import { Revealer } from "../api/revealer.js";
import { isQueue, stopWaiting } from "../api/seating.js";
import { isServicesTurn, narrate, narrateOwnCards } from "../felt/narration.js";
import { describeOvercall } from "../felt/overcall.js";
import { address, playLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { t } from "../page/language.js";
import { announce, complain, notify } from "../page/notices.js";
import { onNotices } from "../people/inbox.js";
import { loadSanctions } from "../people/sanctions.js";
import { NextRound, nameBots } from "../tournament/fixture.js";
import { timeoutWarning } from "./absence.js";
import { Chat } from "./chat.js";
import { isYourTurn, prompt, suspensionAt } from "./choices.js";
import { URGENT_SECONDS, secondsLeft } from "./countdown.js";
import { Pacing } from "./pacing.js";
import { Declines, RematchOffer } from "./rematch-offer.js";
import { ScoreSheet } from "./sheet-data.js";

const SHORTEST_RESULT_MS = 4000;
const SLOW_MS = 600;
const NOTICED = ["turn_timed_out", "turn_extended", "player_left", "deal_voided", "table_resumed"];

export class Table {
  isConnected = true;
  refusal = null;
  picked = [];
  cutAt = 13;
  /** The body of the change that is on its way, and whether it has been so for a while. */
  sending = null;
  isSlow = false;
  nextRound = new NextRound();
  declines = new Declines();
  devices = new Devices();
  #pacing = new Pacing(() => this.#onScene());
  #ticker = setInterval(() => this.#tick(), 250);
  #stopNotices = onNotices((notice) => notice?.type === "your_turn" || this.sheet.refresh());
  #sendingAt = null;
  #entropySentFor = null;
  /** The two newest views. Events come after the view that they led to. */
  #views = [];
  #lastTurn = null;
  #lastSeconds = null;
  #result = null;

  constructor(id) {
    this.id = id;
    this.feed = new Feed(tablePath(id), this);
    this.sheet = new ScoreSheet(id);
    this.chat = new Chat(this);
    this.rematch = new RematchOffer();
    this.revealer = new Revealer(tablePath(id));
  }

  close() {
    this.feed.stop();
    this.nextRound.close();
    this.chat.close();
    this.rematch.close();
    this.declines.close();
    this.#stopNotices();
    this.#pacing.reset();
    clearInterval(this.#ticker);
    // A queue would otherwise start a game, perhaps for a stake, with nobody looking.
    const { view } = this.feed;
    const mayBeQueued = view ? isQueue(view) && view.you !== null : !this.refusal;
    if (mayBeQueued && address().table !== this.id) {
      stopWaiting(this.id).then((left) => left && notify(t("waiting.given_up")), complain);
    }
  }

  get scene() {
    const { scene } = this.#pacing;
    return scene && suspensionAt(scene) ? { ...scene, legal_actions: [] } : scene;
  }

  /** The deal's result, from its last trick until the reader or the next deal moves on. */
  get result() {
    return this.#result?.isShown ? this.scene.last_result : null;
  }

  dismissResult() {
    if (this.#result) this.#result.isShown = false;
    redraw();
  }

  pick(card) {
    const others = this.picked.filter((each) => each !== card);
    this.picked = others.length < this.picked.length ? others : [...others, card].slice(-2);
    redraw();
  }

  /** `action` is an entry of `legal_actions`. Its guard keeps a late retry off a later turn. */
  async send(action) {
    // Only entropy that is sent after a seed's commitment counts, so each commitment gets its own.
    const commitment = this.feed.view?.next_commitment;
    const entropy = commitment === this.#entropySentFor ? undefined : randomHex();
    this.dismissResult();
    const isMade = await this.change("POST", "actions", { ...action, entropy });
    if (isMade) this.#entropySentFor = commitment;
  }

  /** One change for each view, so that a double tap is one move. Returns whether it was made. */
  async change(method, path, body) {
    const head = this.feed.view?.head;
    if (this.#sendingAt === head) return false;
    [this.#sendingAt, this.sending] = [head, body];
    const slow = setTimeout(() => {
      this.isSlow = this.sending === body;
      redraw();
    }, SLOW_MS);
    redraw();
    try {
      this.feed.accept(await call(method, `${tablePath(this.id)}/${path}`, { body }));
      return true;
    } catch (problem) {
      complain(problem);
      if (problem.status === 403) loadSanctions();
      if ([401, 409].includes(problem.status)) await this.feed.catchUp().catch(complain);
      return false;
    } finally {
      clearTimeout(slow);
      if (this.#sendingAt === head) this.#stopSending();
      redraw();
    }
  }

  #stopSending() {
    [this.#sendingAt, this.sending, this.isSlow] = [null, null, false];
  }

  onView(view) {
    // The stream may tell of a move before its own answer comes.
    this.#stopSending();
    this.#views = [this.#views.at(-1) ?? view, view];
    const parts = [this.sheet, this.nextRound, this.chat, this.rematch, this.declines];
    for (const part of parts) part.follow(view);
    keepInviteInAddress(view);
    this.revealer.follow(view);
    nameBots(view);
    this.#pacing.show(view);
  }

  onEvent(event) {
    const isAllPass = event.type === "contract_set" && event.data.declarer === null;
    const say = NOTICED.includes(event.type) || isAllPass ? notify : announce;
    const { view } = this.feed;
    const [before] = this.#views;
    const isDelay = event.type === "turn_timed_out" && isServicesTurn(before, event.data.seat);
    const text = narrate({ ...event, isDelay }, view);
    if (text) say(text);
    const overcall = event.type === "contract_set" && describeOvercall(view, view.deal?.bids);
    if (overcall) notify(overcall);
    const isOwnTimeout = event.type === "turn_timed_out" && event.data.seat === view.you;
    if (isOwnTimeout && !view.seats[view.you].away) notify(timeoutWarning(view));
    const cards = narrateOwnCards(event);
    if (cards) announce(cards);
  }

  onConnection(isConnected) {
    this.isConnected = isConnected;
    redraw();
  }

  onRestart(problem) {
    this.#pacing.reset();
    this.#result = this.#lastTurn = null;
    complain(problem);
    redraw();
  }

  onRefusal(problem) {
    this.refusal = problem;
    redraw();
  }

  #onScene() {
    const { scene } = this;
    const deal = scene.last_result?.deal;
    if (!this.#result || deal !== this.#result.deal) {
      // A result that was there when the page opened is old news.
      this.#result = { deal, isShown: Boolean(this.#result && deal), since: performance.now() };
    }
    const isNewTurn = scene.turn && scene.turn.number !== this.#lastTurn;
    if (isNewTurn) [this.#lastTurn, this.picked] = [scene.turn.number, []];
    this.#retireResult();
    redraw();
    if (isNewTurn && isYourTurn(scene)) {
      // After the events that led here have been announced.
      queueMicrotask(() => announce(prompt(scene)));
      offerFocus();
    }
  }

  /** The result lies where the cards go, so it gives way once they need the room. */
  #retireResult() {
    const { scene } = this;
    if (!this.#result?.isShown || !scene.deal) return false;
    const hasCards = scene.deal.trick.length > 0;
    const isRead = performance.now() - this.#result.since > SHORTEST_RESULT_MS;
    this.#result.isShown = !(hasCards && (isRead || isYourTurn(scene)));
    return !this.#result.isShown;
  }

  #tick() {
    if (!this.scene) return;
    const seconds = secondsLeft(this.scene, this.feed.clock);
    if (!this.#retireResult() && seconds === this.#lastSeconds) return;
    this.#lastSeconds = seconds;
    if (seconds === URGENT_SECONDS && isYourTurn(this.scene)) {
      announce(t("clock.left", { n: seconds }));
    }
    redraw();
  }
}

/** While a private table waits, its address lets a friend in, as its link does. */
function keepInviteInAddress({ id, status, invite }) {
  const wanted = (status === "waiting" && invite) || undefined;
  if (address().table !== id || address().invite === wanted) return;
  history.replaceState(null, "", playLink({ table: id, invite: wanted }));
}

/** Takes the keyboard to the first choice, unless it is at work somewhere else. */
function offerFocus() {
  if (!document.activeElement.matches("body, main, .hand :not(.legal)")) return;
  document.querySelector(".hand .legal, .choices .buttons button")?.focus({ preventScroll: true });
}
