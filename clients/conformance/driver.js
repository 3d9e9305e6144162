// The suite's side of a driver: commands go in, and replies, questions and reports come out.

import { until } from "./wait.js";

export class Driver {
  updates = [];
  lists = [];
  signals = [];
  /** One for each reader or consumer that has ended. */
  ends = [];
  /** The games that a consumer's handler has been given. */
  handled = [];
  /** These answer the library's callbacks. Null makes the callback fail. */
  onToken = () => null;
  onHandle = () => true;
  #replies = new Map();
  #lastId = 0;

  /** `launch` takes a function for the driver's messages, and gives its process and a way to send to it. */
  async start(launch) {
    this.process = await launch((message) => this.#receive(message));
  }

  /** Rejects with an error that has the library's `reason`. */
  async do(name, fields = {}) {
    const id = ++this.#lastId;
    this.process.send({ id, do: name, ...fields });
    const { value, error } = await until(`${name} returns`, () => this.#replies.get(id));
    if (error) throw Object.assign(new Error(`${name} failed with ${error.reason}`), error);
    return value;
  }

  get view() {
    return this.updates.at(-1);
  }

  /** Each event's version and tag, as an app would have put them together. */
  get log() {
    return this.updates.reduce((log, { events, restarted }) => (restarted ? events : [...log, ...events]), []);
  }

  shows(what, holds) {
    return until(`the view ${what}`, () => this.view && holds(this.view) && this.view);
  }

  async #receive({ id, ask, update, list, signal, end, ...reply }) {
    if (id) this.#replies.set(id, reply);
    if (update) this.updates.push(update);
    if (list) this.lists.push(list);
    if (signal) this.signals.push(signal);
    if (end) this.ends.push(end);
    if (ask?.handle) this.handled.push(ask.handle);
    if (ask) this.process.send({ id: ++this.#lastId, do: "answer", value: await (ask.token ? this.onToken() : this.onHandle()) });
  }
}
