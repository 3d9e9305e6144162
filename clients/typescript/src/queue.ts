/** Hands what one side puts in to one reader, in order. */
export class Queue<Item> implements AsyncIterable<Item> {
  readonly #items: Item[] = [];
  #end: { error?: unknown } | undefined;
  #wake: (() => void) | undefined;

  push(item: Item): void {
    this.#items.push(item);
    this.#wake?.();
  }

  /** The reader gets what is left, and then the error if there is one. */
  close(error?: unknown): void {
    this.#end ??= { error };
    this.#wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item, void> {
    while (this.#items.length > 0 || !this.#end) {
      if (this.#items.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
      yield* this.#items.splice(0);
    }
    if (this.#end.error) throw this.#end.error;
  }
}
