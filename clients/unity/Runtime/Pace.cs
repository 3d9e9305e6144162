#nullable enable
using System;
using Meydan.V1;

namespace Meydan
{
    /// <summary>How soon a game's stream notices a dead link.</summary>
    internal sealed class Pace
    {
        private const int HeartbeatsMissed = 3;

        /// <summary>Less than that, to leave time for connecting again.</summary>
        private const double HeartbeatsMissedOnAClock = 2.5;

        /// <summary>So a dead link goes unnoticed for under a hundredth of a player's time, or three seconds.</summary>
        private const int HeartbeatsAClock = 300;

        /// <summary>For a player of a game with that clock, it may be quicker than the silence calls for.</summary>
        public Pace(TimeSpan silence, TimeControl? clock)
        {
            Heartbeat = TimeSpan.FromSeconds(Math.Clamp(silence.TotalSeconds / HeartbeatsMissed, 1, TimeSpan.FromDays(1).TotalSeconds));
            // A server that shows no allowance is too old to take a request for heartbeats.
            if (clock?.LagAllowance == null) return;
            var time = clock.TurnTime.GetValueOrDefault() + clock.Bank.GetValueOrDefault();
            var quick = TimeSpan.FromSeconds(Math.Max(1, (long)time.TotalSeconds / HeartbeatsAClock));
            if (quick < Heartbeat) (Heartbeat, Limit) = (quick, quick * HeartbeatsMissedOnAClock);
        }

        /// <summary>Both ways, so that the server notices a dead link as soon as this client does.</summary>
        public TimeSpan Heartbeat { get; }

        /// <summary>What the game's clock cuts the silence and a first try down to.</summary>
        public TimeSpan Limit { get; } = Times.Forever;
    }
}
