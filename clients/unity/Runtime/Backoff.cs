#nullable enable
using System;
using System.Diagnostics;

namespace Meydan
{
    /// <summary>The pauses in one run of failures. They have jitter, so that what failed together does not retry together.</summary>
    internal sealed class Backoff
    {
        private static readonly TimeSpan FirstPause = TimeSpan.FromMilliseconds(100);
        private static readonly TimeSpan LongestPause = TimeSpan.FromSeconds(3);

        private readonly Stopwatch _sinceFirstFailure = new();
        private int _failures;

        /// <summary>A token that is refused though it has not expired is renewed once in a run.</summary>
        public bool HasRenewed { get; set; }

        /// <summary>A game's clock may cut the first try short. That doubles with each failure, for a link that is only slow.</summary>
        public TimeSpan LimitOfTry(TimeSpan first, TimeSpan longest)
        {
            var seconds = first.TotalSeconds * Math.Pow(2, _failures);
            return seconds < longest.TotalSeconds ? TimeSpan.FromSeconds(seconds) : longest;
        }

        /// <summary>Null once the next try would come after the patience.</summary>
        public TimeSpan? PauseAfter(MeydanException error, TimeSpan patience)
        {
            // Mono would seed it with the time, which calls that fail together share.
            var jitter = 0.5 + new Random(Guid.NewGuid().GetHashCode()).NextDouble() / 2;
            var pause = ((error as RefusedException)?.RetryAfter ?? TimeSpan.Zero) + LimitOfTry(FirstPause, LongestPause) * jitter;
            _failures++;
            _sinceFirstFailure.Start();
            return _sinceFirstFailure.Elapsed + pause <= patience ? pause : null;
        }
    }
}
