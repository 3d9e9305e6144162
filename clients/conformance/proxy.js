// Passes bytes between a client and the replicas in turn, and breaks as networks do.

import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Proxy {
  connections = new Set();
  accepted = 0;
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
    client.on("data", (bytes) => {
      if (this.#marker && bytes.includes(this.#marker)) [this.#marker, connection.dropsReplies] = [undefined, true];
      if (!connection.dropsRequests) server.write(bytes);
    });
    server.on("data", (bytes) => connection.dropsReplies || client.write(bytes));
    client.on("close", close);
    server.on("close", () => connection.dropsReplies || client.end());
    for (const socket of [client, server]) socket.setNoDelay().on("error", () => {});
  }
}
