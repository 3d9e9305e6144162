#nullable enable
using System.Collections.Generic;
using System.Linq;
using Meydan.V1;

namespace Meydan
{
    /// <summary>Tells when the turn has come for a move that was chosen before it.</summary>
    internal sealed class Premove
    {
        private readonly GameView _chosenIn;
        private readonly int _seat;

        /// <summary>A throw or move was on its way, so the premove is for a later position.</summary>
        private readonly bool _wasPlaying;

        public Premove(GameView chosenIn, string playerId, bool wasPlaying)
        {
            (_chosenIn, _wasPlaying) = (chosenIn, wasPlaying);
            _seat = chosenIn.State.Seats.FindIndex(seat => seat.Occupant?.PlayerId == playerId) + 1;
        }

        /// <summary>Whether the turn that it was meant for will never come.</summary>
        public bool IsOutdated(GameView view) =>
            view.Connection == Connection.Closed || view.Restarts != _chosenIn.Restarts || Later(view).Any(Overtakes);

        public bool IsDue(GameView view)
        {
            var hasThrown = Later(view).Any(happened => happened.SticksThrown != null && happened.Seat == _seat);
            var hasMovedOn = Later(view).Any(happened => happened.RestartsThinking(view.State));
            return hasThrown || (view.MyTurn is { MustThrow: false } && (hasMovedOn || !_wasPlaying));
        }

        private bool Overtakes(GameEvent happened) =>
            happened.SetEnded != null || (happened.Seat == _seat && happened.Actor is Actor.Clock or Actor.Bot);

        private IEnumerable<GameEvent> Later(GameView view) => view.Events.Skip(_chosenIn.Events.Count);
    }
}
