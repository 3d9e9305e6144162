// Passes bytes between a client and the replicas in turn, and breaks as networks do.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export class Proxy {
  connections = new Set();
  accepted = 0;
  /** Gives the time that bytes take in one direction, for connections made from now on. */
  delayMs;
  #isDown = false;
  #marker;
  #server = createServer((socket) => this.#accept(socket));

  /** `ports` gives the ports that it may use now. */
  constructor(ports) {
    this.ports = ports;
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  cut() {
    for (const { close } of this.connections) close();
  }

  /** Cuts every connection, and each new one until `mend`. */
  fail() {
    this.#isDown = true;
    this.cut();
  }

  mend() {
    this.#isDown = false;
  }

  /** The open connections stay open, and never pass another byte. */
  stall() {
    for (const connection of this.connections) connection.dropsRequests = connection.dropsReplies = true;
  }

  /** Requests on the open connections still arrive. */
  dropReplies() {
    for (const connection of this.connections) connection.dropsReplies = true;
  }

  /** The next request that holds this text arrives, and its connection passes nothing back. */
  dropReplyTo(text) {
    this.#marker = text;
  }

  stop() {
    this.#server.close();
    this.cut();
  }

  #accept(client) {
    const ports = this.ports();
    if (this.#isDown || ports.length === 0) return void client.resetAndDestroy();
    const server = connect(ports[this.accepted++ % ports.length], "127.0.0.1");
    const close = () => {
      this.connections.delete(connection);
      client.destroy();
      server.destroy();
    };
    const connection = { close, dropsRequests: false, dropsReplies: false };
    this.connections.add(connection);
    // A connection's handshake takes a round trip before its first byte.
    const [inward, outward] = [delayLine(this.delayMs, 2), delayLine(this.delayMs, 0)];
    client.on("data", (bytes) => {
      if (this.#marker && bytes.includes(this.#marker)) [this.#marker, connection.dropsReplies] = [undefined, true];
      if (!connection.dropsRequests) inward(() => server.write(bytes));
    });
    server.on("data", (bytes) => connection.dropsReplies || outward(() => client.write(bytes)));
    client.on("close", () => inward(close));
    server.on("close", () => connection.dropsReplies || outward(() => client.end()));
    for (const socket of [client, server]) socket.setNoDelay().on("error", () => {});
  }
}

/** Gives a function that does things late, and in order. The line opens after `trips` delays. */
function delayLine(delayMs, trips) {
  if (!delayMs) return (deliver) => deliver();
  const opening = performance.now() + trips * delayMs();
  let last;
  return (deliver) => {
    const arrival = sleep(Math.max(0, opening - performance.now()) + delayMs());
    last = Promise.all([last, arrival]).then(deliver);
  };
}
