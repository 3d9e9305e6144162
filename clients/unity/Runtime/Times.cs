#nullable enable
using System;

namespace Meydan
{
    internal static class Times
    {
        /// <summary>No limit. Unlike TimeSpan.MaxValue, it can be added to.</summary>
        public static readonly TimeSpan Forever = TimeSpan.FromDays(36500);

        public static TimeSpan Shorter(TimeSpan one, TimeSpan other) => one < other ? one : other;

        public static TimeSpan Longer(TimeSpan one, TimeSpan other) => one > other ? one : other;
    }
}
