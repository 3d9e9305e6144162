import type { Transport } from "@connectrpc/connect";

/** One connection to the service. */
export interface Link {
  transport: Transport;
  close(): void;
}

/** Lends out the current link. A retired one is closed once its last user has left. */
export class Links {
  #current: Link | undefined;
  readonly #users = new Map<Link, number>();

  constructor(private readonly dial: () => Link) {}

  borrow(): Link {
    const link = (this.#current ??= this.dial());
    this.#count(link, 1);
    return link;
  }

  giveBack(link: Link): void {
    this.#count(link, -1);
  }

  /** The next to borrow gets a new connection. */
  retire(link: Link | undefined = this.#current): void {
    if (!link || link !== this.#current) return;
    this.#current = undefined;
    this.#count(link, 0);
  }

  #count(link: Link, change: number): void {
    const users = (this.#users.get(link) ?? 0) + change;
    this.#users.set(link, users);
    if (users > 0 || link === this.#current) return;
    this.#users.delete(link);
    link.close();
  }
}
