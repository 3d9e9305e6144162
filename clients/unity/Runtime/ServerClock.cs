#nullable enable
using System;
using System.Diagnostics;

namespace Meydan
{
    /// <summary>The server's time, carried forward on this device's monotonic clock.</summary>
    internal sealed class ServerClock
    {
        private readonly Stopwatch _sinceStart = Stopwatch.StartNew();
        private DateTimeOffset _start = DateTimeOffset.UtcNow;

        /// <summary>A message can be late but never early, so within one stream the time that is furthest on is the truest.</summary>
        public void Hear(DateTimeOffset serverTime, bool isNewStream)
        {
            var start = serverTime - _sinceStart.Elapsed;
            if (isNewStream || start > _start) _start = start;
        }

        public TimeSpan Until(DateTimeOffset time) => Times.Longer(time - _start - _sinceStart.Elapsed, TimeSpan.Zero);
    }
}
