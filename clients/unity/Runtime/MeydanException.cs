#nullable enable
using System;
using System.Collections.Generic;
using Meydan.V1;

namespace Meydan
{
    /// <summary>gRPC's status codes.</summary>
    public enum Code
    {
        Ok, Canceled, Unknown, InvalidArgument, DeadlineExceeded, NotFound, AlreadyExists, PermissionDenied, ResourceExhausted,
        FailedPrecondition, Aborted, OutOfRange, Unimplemented, Internal, Unavailable, DataLoss, Unauthenticated,
    }

    /// <summary>Every failure of the library. It may gain kinds.</summary>
    public abstract class MeydanException : Exception
    {
        /// <summary>A limit that lasts longer is reported rather than waited out.</summary>
        private static readonly TimeSpan LongestLimit = TimeSpan.FromSeconds(10);

        private protected MeydanException(string message, Exception? cause = null) : base(message, cause) { }

        /// <summary>The call may have taken effect all the same.</summary>
        public bool IsOutcomeUnknown { get; internal set; }

        internal bool LeavesOutcomeUnknown =>
            this is UnreachableException or RefusedException { Code: Code.Unavailable, Reason: not ErrorReason.Maintenance };

        /// <summary>Only these refusals come after the service has looked for a repeat.</summary>
        internal bool RulesOutEarlierTries => this is RefusedException { Code: Code.FailedPrecondition or Code.Aborted };

        internal bool RefusesToken => this is RefusedException { Code: Code.Unauthenticated };

        /// <summary>Whether the same request could succeed later.</summary>
        internal bool MayPass =>
            this is RefusedException { RetryAfter: { } wait } ? wait <= LongestLimit : LeavesOutcomeUnknown || this is NoTokenException;

        internal static MeydanException Of(Exception error) =>
            error as MeydanException ?? new UnreachableException("the stream could not be read", error);

        internal bool IsFor(ErrorReason reason) => (this as RefusedException)?.Reason == reason;
    }

    /// <summary>The service said no.</summary>
    public sealed class RefusedException : MeydanException
    {
        internal RefusedException(ErrorReason reason, Code code, string message) : base(message) => (Reason, Code) = (reason, code);

        /// <summary>Unspecified if this library doesn't know it.</summary>
        public ErrorReason Reason { get; }

        public Code Code { get; }

        /// <summary>Such as "rule" for an illegal move.</summary>
        public IReadOnlyDictionary<string, string> Metadata { get; internal set; } = new Dictionary<string, string>();

        /// <summary>For an invalid field.</summary>
        public string? Field { get; internal set; }

        /// <summary>For a limit that was reached.</summary>
        public TimeSpan? RetryAfter { get; internal set; }
    }

    /// <summary>No answer came.</summary>
    public sealed class UnreachableException : MeydanException
    {
        internal UnreachableException(string message, Exception? cause = null) : base(message, cause) { }
    }

    /// <summary>The token callback failed, or took too long.</summary>
    public sealed class NoTokenException : MeydanException
    {
        internal NoTokenException(Exception cause) : base("the token callback gave no token", cause) { }
    }

    /// <summary>A throw or move came too soon after the last one, and was not sent.</summary>
    public sealed class DoubleTapException : MeydanException
    {
        internal DoubleTapException() : base("taken for a double tap; a program passes the state that it chose from") { }
    }

    /// <summary>The app has closed the client or the session.</summary>
    public sealed class ClosedException : MeydanException
    {
        internal ClosedException() : base("closed by the app") { }
    }
}
