#nullable enable
using System;
using System.Linq;
using Meydan.V1;

namespace Meydan
{
    /// <summary>Keeps the network off a player's clock.</summary>
    internal static class Lag
    {
        /// <summary>Whether thinking counts from this event. The state is the one that its message leads to.</summary>
        public static bool RestartsThinking(this GameEvent happened, GameState? state) => happened switch
        {
            { DrawOffered: { } } or { DrawDeclined: { } } or { ClockAdjusted: { } } or { KindCase: GameEvent.KindOneofCase.None } => false,
            { SeatChanged: { } } => happened.Seat == state?.Turn?.Seat,
            _ => true,
        };

        /// <summary>How much of a round trip the next move is not sure to be given back.</summary>
        public static TimeSpan Uncovered(this GameView view, TimeSpan roundTrip)
        {
            // A timeout waits for a move only once its seat has sent a think time.
            var hasSent = view.Events.Any(happened => happened.Seat == view.State.Turn?.Seat && happened.Lag != null);
            var allowance = hasSent ? view.Game.Clock?.LagAllowance : null;
            return Times.Longer(roundTrip - allowance.GetValueOrDefault(), TimeSpan.Zero);
        }
    }
}
