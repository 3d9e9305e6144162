import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { Client } from "./client.js";
import { checked, CLIENT_OPTIONS, type ClientOptions } from "./options.js";
import { checkUrl } from "./url.js";
import { withWebSockets } from "./websocket.js";

export * from "./exports.js";

/** A client over gRPC-Web and WebSockets. It connects when first used, and resumes at once when the page is shown or back online. */
export function connect(url: string, options: ClientOptions = {}): Client {
  checkUrl(url);
  checked(options, ...CLIENT_OPTIONS);
  // The browser owns the connections, and drops one of HTTP/1.1 when its call is cancelled.
  const link = () => ({ transport: withWebSockets(url, createGrpcWebTransport({ baseUrl: url })), close: (): void => {} });
  return new Client(link, options, listenToPage);
}

function listenToPage(reconnect: () => void): () => void {
  const listening = new AbortController();
  // A worker has no page.
  if (typeof document !== "undefined") {
    window.addEventListener("online", reconnect, listening);
    document.addEventListener("visibilitychange", () => document.hidden || reconnect(), listening);
  }
  return () => listening.abort();
}
