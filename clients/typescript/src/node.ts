import type { SecureClientSessionOptions } from "node:http2";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { Client } from "./client.js";
import type { Link } from "./links.js";
import { checked, CLIENT_OPTIONS, type ClientOptions } from "./options.js";
import { checkUrl } from "./url.js";

export * from "./exports.js";

export interface NodeOptions extends ClientOptions {
  /** Such as `ca`, or `cert` and `key`. */
  tls?: SecureClientSessionOptions;
}

/** A client over gRPC. It connects when first used. */
export function connect(url: string, options: NodeOptions = {}): Client {
  checkUrl(url);
  checked(options, ...CLIENT_OPTIONS, "tls");
  const dial = (): Link => {
    const sessionManager = new Http2SessionManager(url, {}, options.tls);
    return { transport: createGrpcTransport({ baseUrl: url, sessionManager }), close: () => sessionManager.abort() };
  };
  return new Client(dial, options);
}
