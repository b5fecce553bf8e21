// The results of a table's finished deals, each with its parts, fetched when first wanted.

export class Results {
  #answers = new Map();
  #get;
  #onNews;

  /** `get` fetches a path under the table's. `onNews` is called whenever an answer has changed. */
  constructor(get, onNews) {
    [this.#get, this.#onNews] = [get, onNews];
  }

  /** `{result}`, `{problem}`, or `{}` while there is no answer. */
  of(number) {
    return this.#answers.get(number) ?? {};
  }

  /** Asks only once for each deal, whatever the answer. */
  want(number) {
    if (!this.#answers.has(number)) this.fetch(number);
  }

  async fetch(number) {
    this.#answers.set(number, {});
    const answer = await this.#get(`deals/${number}`).then(
      (result) => ({ result }),
      (problem) => ({ problem }),
    );
    this.#answers.set(number, answer);
    this.#onNews();
  }
}
