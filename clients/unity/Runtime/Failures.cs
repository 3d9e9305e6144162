#nullable enable
using System;
using System.Linq;
using Meydan.V1;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Meydan
{
    /// <summary>The three forms in which the service reports a failure.</summary>
    internal static class Failures
    {
        /// <summary>A failure's close code is this plus its gRPC code.</summary>
        private const int FirstPrivateCode = 4000;

        /// <summary>A close has no room for the delay, and this is the one that the server gives for a stream.</summary>
        private static readonly TimeSpan RetryAfterClose = TimeSpan.FromSeconds(1);

        public static MeydanException OfCall(int status, string body) => RefusalIn(body) ?? status switch
        {
            // Without a reason, these come from a proxy or another service, which would only say so again.
            401 => new RefusedException(ErrorReason.Unspecified, Code.Unauthenticated, $"HTTP status {status}"),
            403 => new RefusedException(ErrorReason.Unspecified, Code.PermissionDenied, $"HTTP status {status}"),
            404 or 415 or 501 => new RefusedException(ErrorReason.Unspecified, Code.Unimplemented, $"HTTP status {status}"),
            _ => (MeydanException)new UnreachableException($"HTTP status {status}"),
        };

        /// <summary>As the same request would have failed in a call.</summary>
        public static MeydanException OfRequest(Failure failure)
        {
            if ((Code)failure.Code == Code.DeadlineExceeded) return new UnreachableException(failure.Message);
            failure.Metadata.Remove("field", out var field);
            return new RefusedException(failure.Reason, (Code)failure.Code, failure.Message)
            {
                Metadata = failure.Metadata,
                Field = field,
                RetryAfter = failure.RetryDelay,
            };
        }

        public static MeydanException OfClose(SocketClosedException close)
        {
            var parts = close.Reason.Split(": ", 2);
            // A failure that has no reason has its code's name in that place.
            var hasReason = parts.Length == 2 && parts[0] is not ("UNAVAILABLE" or "DEADLINE_EXCEEDED");
            if (close.CloseCode <= FirstPrivateCode || !hasReason) return new UnreachableException(close.Message);
            var reason = Enums.ReadErrorReason("ERROR_REASON_" + parts[0]);
            return new RefusedException(reason, (Code)(close.CloseCode - FirstPrivateCode), parts[1])
            {
                Field = reason == ErrorReason.InvalidField ? parts[1].Split(": ")[0] : null,
                RetryAfter = reason == ErrorReason.LimitReached ? RetryAfterClose : null,
            };
        }

        private static MeydanException? RefusalIn(string body)
        {
            JObject error;
            try
            {
                error = Json.Parse(body);
            }
            catch (JsonException)
            {
                return null;
            }
            JToken? Detail(string name) =>
                error["details"]?.FirstOrDefault(detail => (string?)detail["type"] == "google.rpc." + name)?["debug"];
            if (Detail("ErrorInfo") is not { } info || (string?)info["domain"] != "meydan") return null;
            var isKnown = Enum.TryParse(((string?)error["code"])?.Replace("_", ""), ignoreCase: true, out Code code);
            var reason = Enums.ReadErrorReason("ERROR_REASON_" + (string?)info["reason"]);
            return new RefusedException(reason, isKnown ? code : Code.Unknown, (string?)error["message"] ?? "")
            {
                Metadata = Json.ReadMap(info["metadata"] ?? new JObject(), Json.ReadString),
                Field = (string?)Detail("BadRequest")?["fieldViolations"]?.First?["field"],
                RetryAfter = Detail("RetryInfo")?["retryDelay"] is { } delay ? Json.ReadDuration(delay) : null,
            };
        }
    }
}
