import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import { BadRequestSchema, ErrorInfoSchema, RetryInfoSchema } from "./generated/meydan/details/v1/details_pb.js";
import { ErrorReason, type Failure } from "./generated/meydan/v1/error_pb.js";

/** A limit that lasts longer is reported rather than waited out. */
const LONGEST_LIMIT_MS = 10_000;
/** Without a reason, these come from a proxy or another service, which would only say so again. */
const LASTING_CODES = [Code.Unimplemented, Code.Unauthenticated, Code.PermissionDenied];

/** The service's reasons, with `UNSPECIFIED` for any that this library doesn't know, and the library's own. */
export type Reason = keyof typeof ErrorReason | "UNREACHABLE" | "NO_TOKEN" | "DOUBLE_TAP" | "CLOSED";

/** Every failure of the library. */
export class MeydanError extends Error {
  override readonly name = "MeydanError";
  /** Such as `rule` for `ILLEGAL_MOVE`. */
  metadata: Record<string, string> = {};
  /** For `INVALID_FIELD`. */
  field?: string;
  /** For `LIMIT_REACHED` and `MAINTENANCE`. */
  retryAfterMs?: number;
  /** The call may have taken effect all the same. */
  isOutcomeUnknown = false;

  constructor(
    readonly reason: Reason,
    readonly code: Code,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function closedError(): MeydanError {
  return new MeydanError("CLOSED", Code.Canceled, "closed or cancelled by the app");
}

export function toMeydanError(failure: unknown): MeydanError {
  if (failure instanceof MeydanError) return failure;
  const status = ConnectError.from(failure);
  const info = detailOf(status, ErrorInfoSchema);
  if (info?.domain !== "meydan") {
    const reason = LASTING_CODES.includes(status.code) ? "UNSPECIFIED" : "UNREACHABLE";
    return new MeydanError(reason, status.code, status.rawMessage, { cause: failure });
  }
  const delay = detailOf(status, RetryInfoSchema)?.retryDelay;
  const field = detailOf(status, BadRequestSchema)?.fieldViolations[0]?.field;
  return refusal(info.reason, status.code, status.rawMessage, { metadata: info.metadata, field, retryAfterMs: delay && durationMs(delay) });
}

/** As the same request would have failed in a call. */
export function fromFailure({ code, reason, message, metadata: { field, ...metadata }, retryDelay }: Failure): MeydanError {
  if (code === Code.DeadlineExceeded) return new MeydanError("UNREACHABLE", code, message);
  return refusal(ErrorReason[reason] ?? "", code, message, { metadata, field, retryAfterMs: retryDelay && durationMs(retryDelay) });
}

/** The service's own failure. */
export function refusal(reason: string, code: Code, message: string, details: Partial<Pick<MeydanError, "metadata" | "field" | "retryAfterMs">>): MeydanError {
  const known = Object.hasOwn(ErrorReason, reason) ? (reason as Reason) : "UNSPECIFIED";
  return Object.assign(new MeydanError(known, code, message), details);
}

function detailOf<Schema extends DescMessage>(status: ConnectError, schema: Schema): MessageShape<Schema> | undefined {
  return status.findDetails({ ...schema, typeName: `google.rpc.${schema.name}` } as Schema)[0];
}

export function leavesOutcomeUnknown(error: MeydanError): boolean {
  return ["UNREACHABLE", "CLOSED"].includes(error.reason) || (error.code === Code.Unavailable && error.reason !== "MAINTENANCE");
}

/** Only these refusals come after the service has looked for a repeat. A reset connection can bear their codes too. */
export function rulesOutEarlierTries(error: MeydanError): boolean {
  return error.reason !== "UNREACHABLE" && [Code.FailedPrecondition, Code.Aborted].includes(error.code);
}

/** Whether the same request could succeed later. */
export function mayPass(error: MeydanError): boolean {
  if (error.retryAfterMs !== undefined) return error.retryAfterMs <= LONGEST_LIMIT_MS;
  return ["UNREACHABLE", "NO_TOKEN"].includes(error.reason) || error.code === Code.Unavailable;
}
